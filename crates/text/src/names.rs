//! Keeps names apart where they have to be changed.

use std::collections::HashSet;

/// Returns what `clean` makes of each name, such that no two names become one.
///
/// Of names that would be alike, in whatever letter case, all but one end with `~2`, `~3` and so on. A name that
/// `clean` leaves as it is comes first, and so gets no ending.
pub fn distinct_names<'a>(
    names: impl IntoIterator<Item = &'a str>,
    clean: impl Fn(&str) -> String,
) -> Vec<String> {
    let names: Vec<&str> = names.into_iter().collect();
    let mut cleaned: Vec<String> = names.iter().map(|name| clean(name)).collect();
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by_key(|&at| cleaned[at] != names[at]);
    let mut taken = HashSet::new();
    for at in order {
        let stem = cleaned[at].clone();
        let mut number = 1;
        while !taken.insert(cleaned[at].to_lowercase()) {
            number += 1;
            cleaned[at] = format!("{stem}~{number}");
        }
    }
    cleaned
}

#[cfg(test)]
mod tests {
    use super::*;

    fn without_brackets(names: &[&str]) -> Vec<String> {
        distinct_names(names.iter().copied(), |name| name.replace(['(', '['], "_"))
    }

    #[test]
    fn a_name_that_needs_no_change_is_kept() {
        assert_eq!(without_brackets(&["a(", "b(", "A[", "a_", "a_~2"]), ["a_~3", "b_", "A_~4", "a_", "a_~2"]);
    }

    #[test]
    fn no_two_names_become_one() {
        let pieces = ["", "(", "[", "_", "~2", "~3"];
        let names: Vec<String> =
            pieces.iter().flat_map(|one| pieces.map(|two| format!("a{one}{two}"))).collect();
        let distinct = without_brackets(&names.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(distinct.iter().collect::<HashSet<_>>().len(), names.len());
    }
}
