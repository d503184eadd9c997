//! Tells a formula that adds up other rows.

/// Whether a formula at a row and a column, which count from 0, does nothing but add up other cells of that column.
/// Both Excel's spelling and OpenDocument's will do.
pub(in crate::formats) fn adds_up_column(formula: &str, (row, column): (u32, u32)) -> bool {
    let formula =
        formula.trim_start_matches("of:").trim_start_matches('=').replace(['$', '[', ']', '.', ' '], "").to_uppercase();
    let is_function = ["SUM(", "SUBTOTAL(", "AGGREGATE("].iter().any(|function| formula.starts_with(function));
    let mut cells = 0;
    for part in formula.split(['(', ')', ':', ',', ';', '+']).filter(|part| !part.is_empty()) {
        let letters = part.trim_end_matches(|c: char| c.is_ascii_digit());
        let own = letters
            .bytes()
            .try_fold(0_u32, |column, letter| column.checked_mul(26)?.checked_add(u32::from(letter & 31)));
        match (letters, part[letters.len()..].parse::<u32>()) {
            ("SUM" | "SUBTOTAL" | "AGGREGATE", _) => {}
            // The number of the function that a subtotal takes.
            ("", _) if is_function && cells == 0 => {}
            (_, Ok(other))
                if letters.bytes().all(|letter| letter.is_ascii_uppercase())
                    && own == Some(column + 1)
                    && other != row + 1 =>
            {
                cells += 1
            }
            _ => return false,
        }
    }
    cells > 1 || is_function && cells > 0
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_total_adds_up_its_own_column_and_nothing_else() {
        let at_c9 = |formula| super::adds_up_column(formula, (8, 2));
        assert!(["SUM(C2:C8)", "SUBTOTAL(109,$C$2:$C$8)", "C4+C8", "of:=SUM([.C2:.C8])"].into_iter().all(at_c9));
        assert!(!["SUM(A9:B9)", "C8+B9", "C8", "C8+1", "SUM(C2:C8)*0.2", "SUM(Other!C2:C8)"].into_iter().any(at_c9));
    }
}
