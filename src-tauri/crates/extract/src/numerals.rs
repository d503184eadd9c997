//! The ways in which a list writes its numbers. A format goes by its name in Office Open XML.

const ROMAN: [(u32, &str); 13] = [
    (1000, "m"),
    (900, "cm"),
    (500, "d"),
    (400, "cd"),
    (100, "c"),
    (90, "xc"),
    (50, "l"),
    (40, "xl"),
    (10, "x"),
    (9, "ix"),
    (5, "v"),
    (4, "iv"),
    (1, "i"),
];
const HAN_DIGITS: &str = "〇一二三四五六七八九";
const LATIN: &str = "abcdefghijklmnopqrstuvwxyz";

/// Formats that count through an alphabet, and then through it again with each letter doubled.
const ALPHABETS: [(&str, &str); 16] = [
    ("lowerLetter", LATIN),
    ("russianLower", "абвгдежзиклмнопрстуфхцчшщыэюя"),
    ("lowerGreek", "αβγδεζηθικλμνξοπρστυφχψω"),
    ("hebrew2", "אבגדהוזחטיכלמנסעפצקרשת"),
    ("arabicAlpha", "أبتثجحخدذرزسشصضطظعغفقكلمنهوي"),
    ("arabicAbjad", "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ"),
    ("hindiVowels", "कखगघङचछजझञटठडढणतथदधनपफबभमयरलवशषसह"),
    ("thaiLetters", "กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ"),
    ("aiueo", "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン"),
    ("iroha", "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセス"),
    ("ganada", "가나다라마바사아자차카타파하"),
    ("chosung", "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"),
    ("ideographTraditional", "甲乙丙丁戊己庚辛壬癸"),
    ("ideographZodiac", "子丑寅卯辰巳午未申酉戌亥"),
    ("decimalEnclosedCircle", "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
    ("chicago", "*†‡§"),
];

/// A language's words for 1 to 19 and for the tens from 20, and how a ten and a unit are put together.
struct Spelling {
    small: &'static str,
    tens: &'static str,
    join: fn(&str, &str) -> String,
}

const ENGLISH_TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const ENGLISH: Spelling = Spelling {
    small: "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen \
        eighteen nineteen",
    tens: ENGLISH_TENS,
    join: |ten, unit| format!("{ten}-{unit}"),
};
const ENGLISH_ORDINALS: Spelling = Spelling {
    small: "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth \
        fifteenth sixteenth seventeenth eighteenth nineteenth",
    tens: "twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth",
    join: |ten, unit| format!("{}-{unit}", ten.replace("ieth", "y")),
};
const PORTUGUESE_ORDINALS: Spelling = Spelling {
    small: "primeiro segundo terceiro quarto quinto sexto sétimo oitavo nono décimo",
    tens: "vigésimo trigésimo quadragésimo quinquagésimo",
    join: |ten, unit| format!("{ten} {unit}"),
};
const SPANISH_ORDINALS: Spelling = Spelling {
    small: "primero segundo tercero cuarto quinto sexto séptimo octavo noveno décimo undécimo duodécimo",
    tens: "vigésimo trigésimo cuadragésimo quincuagésimo",
    join: |ten, unit| format!("{ten} {unit}"),
};
const GERMAN_ORDINALS: Spelling = Spelling {
    small: "erste zweite dritte vierte fünfte sechste siebte achte neunte zehnte elfte zwölfte dreizehnte vierzehnte \
        fünfzehnte sechzehnte siebzehnte achtzehnte neunzehnte zwanzigste",
    tens: "",
    join: |_, _| String::new(),
};

impl Spelling {
    fn of(&self, number: u32) -> Option<String> {
        let small = |number: u32| self.small.split(' ').nth(number.checked_sub(1)? as usize);
        let ten = || match number / 10 {
            0 | 1 => small(number / 10 * 10),
            ten => self.tens.split_terminator(' ').nth(ten as usize - 2),
        };
        let word = match (small(number), number % 10) {
            (Some(word), _) => word.to_owned(),
            (None, 0) => ten()?.to_owned(),
            (None, unit) => (self.join)(ten()?, small(unit)?),
        };
        let mut letters = word.chars();
        Some(letters.next()?.to_uppercase().chain(letters).collect())
    }
}

/// `language` is a tag such as `pt-BR`, or empty. A number that the format has no way to write comes in digits.
pub(crate) fn spell(format: &str, number: u32, language: &str) -> String {
    let language = language.get(..2).unwrap_or("en");
    let upper = |format| Some(spell(format, number, language).to_uppercase());
    let in_digits = |digits: &str| {
        number
            .to_string()
            .bytes()
            .map(|digit| digits.chars().nth(usize::from(digit - b'0')))
            .collect::<Option<String>>()
    };
    let spelt = match (format, language) {
        ("none" | "bullet", _) => Some(String::new()),
        ("decimalZero", _) => Some(format!("{number:02}")),
        ("decimalZero3", _) => Some(format!("{number:03}")),
        ("decimalZero4", _) => Some(format!("{number:04}")),
        ("numberInDash", _) => Some(format!("- {number} -")),
        ("hex", _) => Some(format!("{number:X}")),
        ("lowerRoman", _) => roman(number),
        ("upperRoman", _) => upper("lowerRoman"),
        ("upperLetter", _) => upper("lowerLetter"),
        ("russianUpper", _) => upper("russianLower"),
        ("upperGreek", _) => upper("lowerGreek"),
        // Browsers and LibreOffice go on with aa, ab, where Word has aa, bb.
        ("lowerAlpha", _) => alphabetic(number),
        ("upperAlpha", _) => upper("lowerAlpha"),
        ("ordinal", "en") => Some(format!("{number}{}", english_suffix(number))),
        ("ordinal", "es" | "pt" | "it") => Some(format!("{number}º")),
        ("ordinal", "fr") => Some(format!("{number}{}", if number == 1 { "er" } else { "e" })),
        ("ordinal", _) => Some(format!("{number}.")),
        ("cardinalText", "en") => ENGLISH.of(number),
        ("ordinalText", "en") => ENGLISH_ORDINALS.of(number),
        ("ordinalText", "pt") => PORTUGUESE_ORDINALS.of(number),
        ("ordinalText", "es") => SPANISH_ORDINALS.of(number),
        ("ordinalText", "de") => GERMAN_ORDINALS.of(number),
        ("decimalFullWidth" | "decimalFullWidth2", _) => in_digits("０１２３４５６７８９"),
        ("ideographDigital" | "taiwaneseDigital" | "koreanDigital2", _) => in_digits(HAN_DIGITS),
        ("hindiNumbers", _) => in_digits("०१२३४५६७८९"),
        ("thaiNumbers", _) => in_digits("๐๑๒๓๔๕๖๗๘๙"),
        ("arabicIndic", _) => in_digits("٠١٢٣٤٥٦٧٨٩"),
        ("decimalEnclosedParen", _) => Some(format!("({number})")),
        ("decimalEnclosedFullstop", _) => Some(format!("{number}.")),
        ("hebrew1", _) => hebrew(number),
        ("chineseLegalSimplified", _) => han(number, "零壹贰叁肆伍陆柒捌玖拾佰"),
        ("ideographLegalTraditional", _) => han(number, "零壹貳參肆伍陸柒捌玖拾佰"),
        ("koreanCounting", _) => han(number, "영일이삼사오육칠팔구십백"),
        _ if format.contains("Counting") => han(number, "零一二三四五六七八九十百"),
        _ => ALPHABETS
            .iter()
            .find(|(name, _)| format.starts_with(name))
            .and_then(|(_, letters)| doubled(number, letters)),
    };
    spelt.unwrap_or_else(|| number.to_string())
}

fn english_suffix(number: u32) -> &'static str {
    match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    }
}

fn roman(mut number: u32) -> Option<String> {
    (1..4000).contains(&number).then(|| {
        ROMAN.iter().map(|(value, letters)| (letters.repeat((number / value) as usize), number %= value).0).collect()
    })
}

/// The value of a Roman numeral in either case, if it is written as it should be.
pub(crate) fn from_roman(text: &str) -> Option<u32> {
    let lower = text.to_ascii_lowercase();
    let (mut rest, mut number) = (lower.as_str(), 0);
    for (value, letters) in ROMAN {
        while let Some(after) = rest.strip_prefix(letters) {
            (rest, number) = (after, number + value);
        }
    }
    (roman(number)? == lower).then_some(number)
}

fn doubled(number: u32, letters: &str) -> Option<String> {
    let (index, count) = (number.checked_sub(1)? as usize, letters.chars().count());
    (index / count < 30).then(|| Some(letters.chars().nth(index % count)?.to_string().repeat(index / count + 1)))?
}

fn alphabetic(number: u32) -> Option<String> {
    let index = number.checked_sub(1)?;
    Some(alphabetic(index / 26).unwrap_or_default() + &LATIN[index as usize % 26..][..1])
}

/// `signs` are the ten digits, and then ten and a hundred.
fn han(number: u32, signs: &str) -> Option<String> {
    let sign = |index: u32| signs.chars().nth(index as usize);
    let (hundreds, tens, units) = (number / 100, number / 10 % 10, number % 10);
    let wanted = [
        (hundreds > 0, hundreds),
        (hundreds > 0, 11),
        (tens > 1 || hundreds > 0 && tens + units > 0, tens),
        (tens > 0, 10),
        (units > 0 || number == 0, units),
    ];
    (number < 1000).then(|| wanted.into_iter().filter(|(is, _)| *is).map(|(_, index)| sign(index)).collect())?
}

/// The value of a Chinese or Japanese numeral.
pub(crate) fn from_han(text: &str) -> Option<u32> {
    text.starts_with(|c| HAN_DIGITS.contains(c) || c == '十')
        .then(|| (1..400).find(|&number| spell("chineseCounting", number, "") == text))?
}

fn hebrew(number: u32) -> Option<String> {
    // These two would spell a name of God.
    let (tens, units) = if matches!(number, 15 | 16) {
        ("ט".chars().next(), number - 9)
    } else {
        ((number / 10).checked_sub(1).and_then(|ten| "יכלמנסעפצ".chars().nth(ten as usize)), number % 10)
    };
    let units = units.checked_sub(1).and_then(|unit| "אבגדהוזחט".chars().nth(unit as usize));
    (1..100).contains(&number).then(|| tens.into_iter().chain(units).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_writes_its_numbers() {
        for (format, number, language, expected) in [
            ("decimalZero", 7, "", "07"),
            ("upperRoman", 49, "", "XLIX"),
            ("lowerLetter", 28, "", "bb"),
            ("lowerAlpha", 28, "", "ab"),
            ("ordinal", 22, "en-GB", "22nd"),
            ("ordinal", 3, "de-DE", "3."),
            ("cardinalText", 21, "", "Twenty-one"),
            ("ordinalText", 32, "", "Thirty-second"),
            ("ordinalText", 13, "pt-BR", "Décimo terceiro"),
            ("chineseCountingThousand", 12, "", "十二"),
            ("japaneseCounting", 105, "", "一百零五"),
            ("russianUpper", 2, "", "Б"),
            ("hebrew1", 15, "", "טו"),
            ("decimalEnclosedCircleChinese", 3, "", "③"),
            ("lowerRoman", 0, "", "0"),
            ("unheard of", 4, "", "4"),
        ] {
            assert_eq!(spell(format, number, language), expected);
        }
        assert_eq!([from_roman("XIV"), from_roman("vx"), from_han("二十一")], [Some(14), None, Some(21)]);
    }
}
