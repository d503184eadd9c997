//! The documents that a question names: by file name, title or party, in part or misspelt.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use carrel_index::{PartKey, Tongue, file_stem};

use super::words::{ARTICLE, CONJUNCTION, LINK, PAPER, is_unspaced};
use crate::library::search::papers::{Paper, plain};

/// A document's title and parties stand in so many of its first passages.
pub(super) const TITLE_PASSAGES: u32 = 3;
/// A shorter word with one wrong letter is another word.
const SHORTEST_MISSPELT: usize = 5;
const LONGEST_NAME: usize = 12;
/// Names are looked for in so many bytes. The rest of a longer question is text that was pasted in.
const READ: usize = 1000;

/// For a word, the parts that hold it, each with the first passage that does.
pub(super) type Holders<'a> = &'a dyn Fn(&str) -> BTreeMap<PartKey, u32>;

pub(super) enum Naming {
    Nothing,
    /// As in "the Harbour lease". The question is then `query`, without the names.
    Documents {
        papers: Vec<Arc<Paper>>,
        query: String,
    },
    /// As in "What must Harbour pay?". Other documents may speak of it too.
    Party {
        papers: Vec<Arc<Paper>>,
        name: String,
    },
    /// It names a document of which there is no trace.
    Unknown,
}

struct Word {
    range: Range<usize>,
    lower: String,
    plain: String,
    /// It has a capital that the start of a sentence does not explain.
    is_capital: bool,
    is_stop: bool,
    /// Nothing but a space, a hyphen or a comma parts it from the one before.
    is_joined: bool,
    follows_comma: bool,
}

impl Word {
    /// German writes the kind into one word with what it is about.
    fn is_paper(&self) -> bool {
        PAPER.has(&self.lower) || self.lower.ends_with("vertrag") || self.lower.ends_with("vertrags")
    }
}

pub(super) fn named(question: &str, papers: &[Arc<Paper>], holders: Holders) -> Naming {
    let reader = Reader::new(question, papers, holders);
    reader.by_file_name().or_else(|| reader.beside_a_kind()).or_else(|| reader.by_party()).unwrap_or(Naming::Nothing)
}

struct Reader<'a> {
    question: &'a str,
    words: Vec<Word>,
    papers: &'a [Arc<Paper>],
    holders: Holders<'a>,
    is_english: bool,
}

impl<'a> Reader<'a> {
    fn new(question: &'a str, papers: &'a [Arc<Paper>], holders: Holders<'a>) -> Self {
        let read = &question[..question.floor_char_boundary(READ)];
        let (tongue, mut words, mut end) = (Tongue::of(read), Vec::<Word>::new(), 0);
        for text in read.split(|letter: char| !letter.is_alphanumeric()).filter(|text| !text.is_empty()) {
            let start = text.as_ptr() as usize - read.as_ptr() as usize;
            let (gap, lower, plain) = (&read[end..start], text.to_lowercase(), plain(text));
            end = start + text.len();
            if let Some(last) = words.last_mut().filter(|_| text == "s" && ["'", "’"].contains(&gap)) {
                last.range.end = end;
                continue;
            }
            let (is_stop, is_first) = (tongue.is_stop(&lower), words.is_empty() || gap.contains(['.', '?', '!', ':']));
            let is_in_a_name = || !is_stop && papers.iter().any(|paper| paper.words.contains(&plain));
            words.push(Word {
                range: start..end,
                is_capital: text.contains(char::is_uppercase) && text != "I" && (!is_first || is_in_a_name()),
                is_joined: gap.chars().all(|sign| " -–,&".contains(sign)),
                follows_comma: gap.contains(','),
                is_stop,
                lower,
                plain,
            });
        }
        Self { question, words, papers, holders, is_english: tongue.code() == "en" }
    }

    fn by_file_name(&self) -> Option<Naming> {
        let read = &self.question[..self.question.floor_char_boundary(READ)];
        let place = |paper: &Paper| {
            let stem = Some(file_stem(&paper.name)).filter(|stem| is_unspaced(stem) && stem.chars().count() >= 3);
            let mut names = [Some(paper.name.as_str()).filter(|name| name.contains('.')), stem].into_iter().flatten();
            names.find_map(|name| {
                let stands_apart = |at: &usize| !read[..*at].ends_with(|letter: char| letter.is_ascii_alphanumeric());
                read.find(name).filter(stands_apart).map(|at| at..at + name.len())
            })
        };
        let all: Vec<(&Arc<Paper>, Range<usize>)> =
            self.papers.iter().filter_map(|paper| Some((paper, place(paper)?))).collect();
        // "lease.pdf" is a part of "old lease.pdf".
        let is_inside = |own: &Range<usize>| {
            all.iter().any(|(_, other)| other != own && other.start <= own.start && own.end <= other.end)
        };
        let (papers, cuts): (Vec<_>, Vec<_>) =
            all.iter().filter(|(_, own)| !is_inside(own)).map(|(paper, own)| (Arc::clone(paper), own.clone())).unzip();
        let query = self.without(cuts, if self.is_english { "this document" } else { "" });
        (!papers.is_empty()).then_some(Naming::Documents { papers, query })
    }

    fn beside_a_kind(&self) -> Option<Naming> {
        let (mut papers, mut cuts) = (Vec::<Arc<Paper>>::new(), Vec::new());
        let is_kind =
            |at: &usize| self.words[*at].is_paper() && self.words.get(at + 1).is_none_or(|next| !next.is_paper());
        for kind in (0..self.words.len()).filter(is_kind) {
            let (before, (link, after)) = (self.name_before(kind), self.name_after(kind));
            let mut found: Option<Vec<Arc<Paper>>> = None;
            for (name, from) in
                [(before.clone(), before.start), (after, link)].into_iter().filter(|(name, _)| !name.is_empty())
            {
                let Some(named) = self.resolve_list(&self.words[name.clone()], &self.words[kind]) else { continue };
                if named.is_empty() {
                    return Some(Naming::Unknown);
                }
                cuts.push(self.words[from].range.start..self.words[name.end - 1].range.end);
                // "The supply agreement with Harbour" is the one that both fit.
                let is_both = |paper: &Arc<Paper>| found.iter().flatten().any(|other| other.id == paper.id);
                found =
                    Some(if named.iter().any(is_both) { named.into_iter().filter(is_both).collect() } else { named });
            }
            let is_new = |paper: &Arc<Paper>| papers.iter().all(|known| known.id != paper.id);
            papers.extend(Vec::from_iter(found.into_iter().flatten().filter(is_new)));
        }
        (!papers.is_empty()).then(|| Naming::Documents { papers, query: self.without(cuts, "") })
    }

    fn name_before(&self, kind: usize) -> Range<usize> {
        let belongs = |at: &usize| {
            let (word, follows_capital) = (&self.words[*at], *at > 0 && self.words[at - 1].is_capital);
            let is_plain = !word.is_stop
                && (*at + 1 == kind && follows_capital || self.papers.iter().any(|paper| self.is_in_name(paper, word)));
            self.words[at + 1].is_joined
                && (word.is_capital
                    || is_plain
                    || follows_capital && CONJUNCTION.has(&word.lower) && !self.words[at - 1].is_paper())
        };
        kind - (0..kind).rev().take(LONGEST_NAME).take_while(belongs).count()..kind
    }

    /// Where its link begins, and the name.
    fn name_after(&self, kind: usize) -> (usize, Range<usize>) {
        let joined = |count: usize| {
            Some(Vec::from_iter(self.words.get(kind + 1..kind + 1 + count)?.iter().map(|word| &*word.lower)).join(" "))
        };
        let Some(link) = [2, 1].into_iter().find(|count| joined(*count).is_some_and(|link| LINK.has(&link))) else {
            return (kind, kind..kind);
        };
        let belongs = |at: &usize| {
            let joins =
                CONJUNCTION.has(&self.words[*at].lower) && self.words.get(at + 1).is_some_and(|next| next.is_capital);
            self.words[*at].is_joined && (self.words[*at].is_capital || joins)
        };
        let start = kind + 1 + link;
        (kind + 1, start..start + (start..self.words.len()).take(LONGEST_NAME).take_while(belongs).count())
    }

    /// "Harbour and Quay" is one document if one fits both, and otherwise two.
    fn resolve_list(&self, name: &[Word], kind: &Word) -> Option<Vec<Arc<Paper>>> {
        let words: Vec<&Word> = name.iter().filter(|word| !CONJUNCTION.has(&word.lower)).collect();
        let items: Vec<&[Word]> = name
            .split(|word| CONJUNCTION.has(&word.lower))
            .flat_map(|item| item.chunk_by(|_, next| !next.follows_comma))
            .collect();
        let whole = self.resolve(&words, kind);
        if items.len() < 2 || whole.as_ref().is_some_and(|papers| !papers.is_empty()) {
            return whole;
        }
        let each: Vec<_> = items.iter().filter_map(|item| self.resolve(&Vec::from_iter(*item), kind)).collect();
        (!each.is_empty()).then(|| if each.iter().any(Vec::is_empty) { Vec::new() } else { each.concat() })
    }

    /// `None` if the words are no name, and an empty list if they are one of nothing that is here.
    fn resolve(&self, words: &[&Word], kind: &Word) -> Option<Vec<Arc<Paper>>> {
        let (capitals, others): (Vec<&Word>, Vec<&Word>) = words.iter().partition(|word| word.is_capital);
        let holders: Vec<_> = capitals.iter().map(|word| (self.holders)(&word.lower)).collect();
        let in_name = |paper: &Paper| capitals.iter().filter(|word| self.is_in_name(paper, word)).count();
        let fits = |paper: &&Arc<Paper>| {
            let is_in_title = |holders: &BTreeMap<PartKey, u32>| {
                holders.get(&paper.parts[0]).is_some_and(|first| *first < TITLE_PASSAGES)
            };
            let has_all = capitals
                .iter()
                .zip(&holders)
                .all(|(word, holders)| self.is_in_name(paper, word) || is_in_title(holders));
            match capitals.is_empty() {
                true => others.iter().any(|word| self.is_in_name(paper, word)),
                // A short note has no title page.
                false => has_all && (in_name(paper) > 0 || paper.passages > TITLE_PASSAGES),
            }
        };
        let rank = |paper: &Paper| {
            let others = others.iter().filter(|word| self.is_in_name(paper, word)).count();
            (
                in_name(paper),
                others,
                paper.words.iter().any(|word| kind.plain.starts_with(word.as_str()) && word.len() > 3),
            )
        };
        let fitting: Vec<&Arc<Paper>> = self.papers.iter().filter(fits).collect();
        let best = fitting.iter().map(|paper| rank(paper)).max();
        let is_nowhere = |(word, holders): (&&Word, &BTreeMap<PartKey, u32>)| {
            holders.is_empty() && !word.is_stop && self.papers.iter().all(|paper| !self.is_in_name(paper, word))
        };
        (best.is_some() || capitals.iter().zip(&holders).any(is_nowhere))
            .then(|| fitting.into_iter().filter(|paper| Some(rank(paper)) == best).cloned().collect())
    }

    fn is_in_name(&self, paper: &Paper, word: &Word) -> bool {
        let is_near = |known: &String| {
            word.plain.len() >= SHORTEST_MISSPELT
                && !word.plain.contains(char::is_numeric)
                && known.len().abs_diff(word.plain.len()) <= 1
                && strsim::osa_distance(known, &word.plain) == 1
        };
        // A word that another name or any text has is no misspelling.
        let is_a_word = || {
            self.papers.iter().any(|other| other.words.contains(&word.plain)) || !(self.holders)(&word.lower).is_empty()
        };
        paper.words.contains(&word.plain) || paper.words.iter().any(is_near) && !is_a_word()
    }

    fn by_party(&self) -> Option<Naming> {
        let (mut papers, mut name) = (Vec::<Arc<Paper>>::new(), None);
        let mut at = 0;
        for run in
            self.words.chunk_by(|one, next| one.is_capital && next.is_capital && next.is_joined && !next.follows_comma)
        {
            let is_noun = at > 0 && ARTICLE.has(&self.words[at - 1].lower);
            let is_quoted = self.question[..run[0].range.start].ends_with(['"', '“', '„', '«', '\'', '‘']);
            at += run.len();
            if is_noun || is_quoted || !run[0].is_capital || run.iter().all(|word| word.is_paper() || word.is_stop) {
                continue;
            }
            let fits = |paper: &&Arc<Paper>| {
                run.iter().all(|word| self.is_in_name(paper, word)) && papers.iter().all(|known| known.id != paper.id)
            };
            let fitting: Vec<Arc<Paper>> = self.papers.iter().filter(fits).cloned().collect();
            name = name.or((!fitting.is_empty()).then(|| run[0].lower.clone()));
            papers.extend(fitting);
        }
        Some(Naming::Party { papers, name: name? })
    }

    /// The question with something else in the place of its names. "The" before one becomes "this".
    fn without(&self, mut cuts: Vec<Range<usize>>, instead: &str) -> String {
        cuts.sort_by_key(|cut| cut.start);
        let (mut query, mut at) = (String::new(), 0);
        for cut in cuts {
            let before = self.question.get(at..cut.start).unwrap_or_default().trim_end_matches('@');
            match before.strip_suffix(" the ").filter(|_| self.is_english && instead.is_empty()) {
                Some(before) => query.extend([before, " this "]),
                None => query.extend([before, instead]),
            }
            at = at.max(cut.end);
        }
        query += &self.question[at..];
        Vec::from_iter(query.split_whitespace()).join(" ").replace(" -", " ").replace(" ?", "?")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::api::DocumentId;

    const NAMES: [&str; 6] = [
        "Halden - Supply Agreement 2012.pdf",
        "Birch Row - Supply Agreement.pdf",
        "Birch Row lease.docx",
        "scan 0042.pdf",
        "lease.docx",
        "码头租赁合同.pdf",
    ];

    fn naming(question: &str) -> String {
        let paper = |(part, name): (i64, &str)| Arc::new(Paper::new(DocumentId::random(), name.into(), vec![part], 20));
        let papers: Vec<_> = (0..).zip(NAMES).map(paper).collect();
        let holders = |word: &str| match word {
            "tern" | "mutual" => BTreeMap::from([(3, 0), (0, 12)]),
            "master" | "hidden" => BTreeMap::from([(1, 15)]),
            _ => BTreeMap::new(),
        };
        let parts = |papers: Vec<Arc<Paper>>| String::from_iter(papers.iter().map(|paper| paper.parts[0].to_string()));
        match named(question, &papers, &holders) {
            Naming::Nothing => "nothing".into(),
            Naming::Unknown => "unknown".into(),
            Naming::Party { papers, name } => format!("{} party {name}", parts(papers)),
            Naming::Documents { papers, query } => format!("{} {query}", parts(papers)),
        }
    }

    #[test]
    fn a_name_becomes_the_scope_and_leaves_the_query() {
        for (question, expected) in [
            ("What law governs the Halden supply agreement?", "0 What law governs this agreement?"),
            ("What law governs the halden agreement?", "0 What law governs this agreement?"),
            ("When does the Haldne contract end?", "0 When does this contract end?"),
            ("Summarise Halden's agreement.", "0 Summarise agreement."),
            ("When does the Birch Row lease end?", "2 When does this lease end?"),
            ("When does the supply agreement end?", "01 When does this agreement end?"),
            ("Compare the Halden and Birch Row agreements.", "01 Compare this agreements."),
            ("Who signed the agreement with Tern Mutual?", "3 Who signed the agreement?"),
            ("Wann endet der Vertrag mit Halden?", "0 Wann endet der Vertrag?"),
            ("What is the rent in Birch Row lease.docx?", "2 What is the rent in this document?"),
            ("码头租赁合同的租金是多少？", "5 的租金是多少？"),
            ("What must Halden deliver?", "0 party halden"),
        ] {
            assert_eq!(naming(question), expected);
        }
    }

    #[test]
    fn no_other_document_stands_in_for_one_that_is_not_here() {
        assert_eq!(naming("What law governs the Kittiwake supply agreement?"), "unknown");
        assert_eq!(naming("Compare the Halden and Kittiwake agreements."), "unknown");
        for question in [
            "When does the lease end?",
            "What is the Supply?",
            "How is “Supply” defined?",
            "What is the Master Supply Agreement?",
            "Is there a hidden agreement?",
        ] {
            assert_eq!(naming(question), "nothing", "{question}");
        }
    }
}
