//! Few combinations that still hold every pair of values: built one factor at a time (IPO).

/// `sizes` holds the number of values of each factor. Each result has the index of a value for each.
pub fn all_pairs(sizes: &[usize]) -> Vec<Vec<usize>> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|factor| std::cmp::Reverse(sizes[*factor]));
    let mut rows: Vec<Vec<Option<usize>>> = Vec::new();
    for (done, &factor) in order.iter().enumerate() {
        let (earlier, size) = (&order[..done], sizes[factor]);
        // For each earlier factor, whether its value a is still to meet this factor's b, at a * size + b.
        let mut missing: Vec<Vec<bool>> =
            earlier.iter().map(|other| vec![true; sizes[*other] * size]).collect();
        for (number, row) in rows.iter_mut().enumerate() {
            let known: Vec<(usize, usize)> = earlier
                .iter()
                .enumerate()
                .filter_map(|(index, other)| Some((index, row[*other]? * size)))
                .collect();
            let gain = |value: &usize| known.iter().filter(|(index, at)| missing[*index][at + value]).count();
            // Starting elsewhere in each row spreads the values over ties.
            let best = (0..size).map(|value| (value + number) % size).max_by_key(gain).unwrap_or(0);
            known.iter().for_each(|(index, at)| missing[*index][at + best] = false);
            row[factor] = Some(best);
        }
        let mut with_value: Vec<Vec<usize>> = vec![Vec::new(); size];
        rows.iter().enumerate().for_each(|(number, row)| with_value[row[factor].unwrap_or(0)].push(number));
        let blank = |value: usize| (0..sizes.len()).map(|each| (each == factor).then_some(value)).collect();
        if done == 0 {
            rows.extend((0..size).map(blank));
        }
        for (&other, missing) in earlier.iter().zip(&missing) {
            for pair in (0..missing.len()).filter(|pair| missing[*pair]) {
                let (theirs, value) = (pair / size, pair % size);
                let has_room = |number: &usize| rows[*number][other].is_none_or(|taken| taken == theirs);
                let number = with_value[value].iter().copied().find(has_room).unwrap_or(rows.len());
                if number == rows.len() {
                    rows.push(blank(value));
                    with_value[value].push(number);
                }
                rows[number][other] = Some(theirs);
            }
        }
    }
    let mut rows: Vec<Vec<usize>> =
        rows.into_iter().map(|row| row.into_iter().map(Option::unwrap_or_default).collect()).collect();
    rows.sort_unstable();
    rows.dedup();
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_is_there_in_few_rows() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let sizes: Vec<usize> = (0..random.usize(2..8)).map(|_| random.usize(1..6)).collect();
            let rows = all_pairs(&sizes);
            for (a, b) in (0..sizes.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                let pairs: std::collections::HashSet<_> = rows.iter().map(|row| (row[a], row[b])).collect();
                assert_eq!(pairs.len(), sizes[a] * sizes[b], "{sizes:?}");
            }
            assert!(rows.len() <= 2 * sizes.iter().max().unwrap().pow(2) + 2, "{sizes:?}: {}", rows.len());
        }
    }
}
