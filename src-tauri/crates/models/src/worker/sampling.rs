//! Chooses each token of a reply, and notices when a model only repeats itself.

use llama_cpp_2::sampling::LlamaSampler;

/// Asks llama.cpp for a seed of its own drawing.
const FRESH_SEED: u32 = u32::MAX;

/// A loop is a phrase that fills this many tokens, and comes this many times, with nothing between.
/// A rule under a heading, or a row of empty cells, is shorter.
const LOOP_TOKENS: usize = 96;
const LOOP_ROUNDS: usize = 3;

/// How a model is best sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sampling {
    temperature: f32,
    top_k: i32,
    top_p: f32,
    min_p: f32,
}

impl Sampling {
    /// For a model whose publisher gives none: the likeliest token, and llama.cpp's limits at any other temperature.
    const USUAL: Self = Self { temperature: 0.0, top_k: 40, top_p: 0.95, min_p: 0.05 };

    /// The publisher's, from the model's card, or else from its file. A file of Qwen's has that for reasoning, which is
    /// turned off. Qwen's penalty on tokens that have been used is left out, as it would fall on an amount's digits.
    pub fn of(key: impl Fn(&str) -> Option<String>) -> Self {
        let (temperature, top_k, top_p) = match key("general.architecture").unwrap_or_default().as_str() {
            family if family.starts_with("qwen3") => (0.7, 20, 0.8),
            "gemma3" | "gemma3n" | "gemma4" => (1.0, 64, 0.95),
            "gpt-oss" => (1.0, 0, 1.0),
            _ => {
                let number = |name, most: f32| {
                    let value = key(&format!("general.sampling.{name}"))?.parse().ok();
                    value.filter(|value| (0.0..=most).contains(value))
                };
                return Self {
                    temperature: number("temp", 2.0).unwrap_or(Self::USUAL.temperature),
                    top_k: number("top_k", 1e6).map_or(Self::USUAL.top_k, |count| count as i32),
                    top_p: number("top_p", 1.0).unwrap_or(Self::USUAL.top_p),
                    min_p: number("min_p", 1.0).unwrap_or(Self::USUAL.min_p),
                };
            }
        };
        Self { temperature, top_k, top_p, min_p: 0.0 }
    }

    /// A `chosen` temperature of 0 leaves it to the model. Being a chain, even of one link, the sampler keeps its list of
    /// candidates from token to token.
    pub fn sampler(self, chosen: f32) -> LlamaSampler {
        let temperature = if chosen == 0.0 { self.temperature } else { chosen };
        if temperature == 0.0 {
            return LlamaSampler::chain([LlamaSampler::greedy()], true);
        }
        let links = [
            LlamaSampler::top_k(self.top_k),
            LlamaSampler::top_p(self.top_p, 1),
            LlamaSampler::min_p(self.min_p, 1),
            LlamaSampler::temp(temperature),
            LlamaSampler::dist(FRESH_SEED),
        ];
        LlamaSampler::chain(links, true)
    }
}

pub(super) fn is_looping<T: PartialEq>(reply: &[T]) -> bool {
    (1..=reply.len() / LOOP_ROUNDS).any(|period| {
        let Some(start) = reply.len().checked_sub(LOOP_TOKENS.max(period * LOOP_ROUNDS)) else { return false };
        reply[start..reply.len() - period] == reply[start + period..]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_is_sampled_as_its_publisher_says() {
        let of = |family: &str, temperature: Option<&str>| {
            Sampling::of(|key| match key {
                "general.architecture" => Some(family.into()),
                "general.sampling.temp" => temperature.map(String::from),
                _ => None,
            })
        };
        assert_eq!(of("qwen35", Some("0.6")), Sampling { temperature: 0.7, top_k: 20, top_p: 0.8, min_p: 0.0 });
        assert_eq!(of("gemma4", None), Sampling { temperature: 1.0, top_k: 64, top_p: 0.95, min_p: 0.0 });
        assert_eq!(of("llama", Some("0.600000")), Sampling { temperature: 0.6, ..Sampling::USUAL });
        assert_eq!([of("llama", None), of("llama", Some("nan"))], [Sampling::USUAL; 2]);
    }

    #[test]
    fn a_loop_of_any_period_is_noticed_as_soon_as_it_is_one() {
        for (period, length) in [(1, 96), (7, 96), (32, 96), (50, 150), (300, 900)] {
            let reply: Vec<_> = (1000..1020).chain((0..period).cycle().take(length)).collect();
            assert!(is_looping(&reply), "{period}");
            assert!(!is_looping(&reply[..reply.len() - 1]), "{period}");
        }
    }

    #[test]
    fn rows_that_differ_in_one_token_are_no_loop() {
        let table: Vec<_> = (10..200).flat_map(|row| [0, 1, 2, row, 3, 4]).collect();
        assert!((0..table.len()).all(|end| !is_looping(&table[..end])));
    }
}
