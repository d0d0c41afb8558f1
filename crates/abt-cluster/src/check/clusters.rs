//! Puts a sheet's cases together with their setup, and checks what each can rely on.

use std::collections::HashMap;
use std::sync::Arc;

use super::Checker;
use super::variables::Known;
use crate::load::Document;
use crate::name::{Unique, fold, key};
use crate::syntax::{self, Heading, SheetTree};
use crate::{Block, Claim, Cluster, Row, Scope, TestCase};

impl<'a> Checker<'a> {
    pub(super) fn clusters(&mut self, document: &'a Document, scopes: &[Scope]) -> Vec<Cluster> {
        let mut clusters: Vec<Cluster> = Vec::new();
        for (sheet, scope) in document.sheets.iter().zip(scopes) {
            let cluster = self.cluster(sheet, scope);
            if cluster.blocks.is_empty() {
                continue;
            }
            if let Some(first) = clusters.iter().find(|other| key(&other.name) == key(&cluster.name)) {
                let what = format!("a cluster `{}` in this workbook", cluster.name);
                self.mistakes.duplicate(&sheet.blocks[0].line.row, &what, &first.place);
            }
            clusters.push(cluster);
        }
        clusters
    }

    /// For a file that is only used. Its cases are checked when they are to run.
    pub(super) fn check_sheets_without_cases(&mut self, document: &'a Document, scopes: &[Scope]) {
        for (sheet, scope) in document.sheets.iter().zip(scopes) {
            if !sheet.blocks.iter().any(makes_cases) {
                self.cluster(sheet, scope);
            }
        }
    }

    /// Only definitions reach other sheets.
    fn refuse_idle_frame(&mut self, sheet: &SheetTree) {
        for syntax::Block { heading, line, .. } in &sheet.blocks {
            let (name, hint) = (&line.key, "move it to the sheet that has the cases");
            match heading {
                Heading::Initial | Heading::Final | Heading::BeforeEach | Heading::AfterEach => {
                    let message = format!("this sheet has no cases, so its `{name}` would never run");
                    self.mistakes.at_row(&line.row, message, hint);
                }
                Heading::Setting | Heading::Tags => {
                    self.mistakes.warn(
                        &line.row,
                        format!("this sheet has no cases, so this `{name}` has no effect"),
                        hint,
                    );
                }
                _ => {}
            }
        }
    }

    fn cluster(&mut self, sheet: &'a SheetTree, scope: &Scope) -> Cluster {
        let settings = self.settings(sheet, scope);
        self.date_format = settings.date_format.clone();
        let (name, place, hidden) = (sheet.name.clone(), sheet.place.clone(), sheet.hidden);
        let mut cluster =
            Cluster { name, place, hidden, settings, scope: scope.clone(), ..Cluster::default() };
        self.frame(sheet, &mut cluster);

        let mut known = Known::new(self.given.iter().map(|(name, _)| name.clone()));
        if let Some(data) = &cluster.settings.data {
            self.read_table(data, &mut known);
        }
        self.follow_routines(cluster.initial, &mut known);
        // What the cases that share a browser have set so far, and what any case sets.
        let (mut shared, mut anywhere) = (known.clone(), known.clone());
        let (mut case_rows, mut names) = (HashMap::<String, &Arc<Row>>::new(), Unique::default());
        for block in sheet.blocks.iter().filter(|block| makes_cases(block)) {
            let is_shared = block.heading == Heading::TestCase && !cluster.settings.independent;
            let mut own = if is_shared { std::mem::take(&mut shared) } else { known.clone() };
            self.follow_routines(cluster.before_each, &mut own);
            let made = match block.heading {
                Heading::RunActionTable => {
                    self.table_run(block, &cluster, &mut own, &mut names).map(Block::Table)
                }
                Heading::PlayGame => {
                    self.game(block, &cluster, &mut own).map(|game| Block::Game(Arc::new(game)))
                }
                _ => {
                    let (case, row) = (self.test_case(block, scope), &block.line.row);
                    if let Some(first) =
                        case_rows.insert(key(&case.name), row).filter(|_| !case.name.is_empty())
                    {
                        self.mistakes.duplicate(row, &format!("a case `{}`", case.name), &first.place);
                    }
                    self.follow_routines(Some(case.routine), &mut own);
                    Some(Block::Case(case))
                }
            };
            cluster.blocks.extend(made);
            if is_shared {
                own.assume(self.sets_of(cluster.after_each));
                shared = own;
            } else {
                anywhere.absorb(own);
            }
        }
        anywhere.absorb(shared.clone());
        self.follow_routines(cluster.after_each, &mut anywhere);
        self.follow_steps(&cluster.settings.every_page, scope, &mut anywhere);
        self.follow_routines(cluster.finally, &mut shared);
        self.check_pools(&cluster);
        if !sheet.blocks.iter().any(makes_cases) {
            self.refuse_idle_frame(sheet);
        }
        cluster
    }

    /// Reads the blocks that stand around the cases.
    fn frame(&mut self, sheet: &'a SheetTree, cluster: &mut Cluster) {
        let mut named: Option<&Arc<Row>> = None;
        for block in &sheet.blocks {
            let slot = match block.heading {
                Heading::Initial => &mut cluster.initial,
                Heading::Final => &mut cluster.finally,
                Heading::BeforeEach => &mut cluster.before_each,
                Heading::AfterEach => &mut cluster.after_each,
                Heading::Tags => {
                    cluster.tags.extend(tags(&self.bind_grammar(&block.line).rest));
                    continue;
                }
                Heading::Cluster => {
                    let bound = self.bind_grammar(&block.line);
                    if let Some(first) = named.replace(&block.line.row) {
                        self.mistakes.duplicate(
                            &block.line.row,
                            "a name for this sheet's cluster",
                            &first.place,
                        );
                    }
                    cluster.name = bound.cells[0].map_or(sheet.name.clone(), |cell| fold(&cell.text));
                    cluster.description = bound.text(1).into();
                    continue;
                }
                _ => continue,
            };
            self.only_routine(slot, block);
            let id = self.routines.len() - 1;
            self.routines[id].scope = cluster.scope.clone();
            self.fill(id);
        }
    }

    fn test_case(&mut self, block: &'a syntax::Block, scope: &Scope) -> TestCase {
        let bound = self.bind_grammar(&block.line);
        let routine = self.new_routine(block, bound.text(0), scope.clone());
        self.fill(routine);
        TestCase {
            name: fold(bound.text(0)),
            description: bound.text(1).into(),
            tags: tags(&bound.rest),
            routine,
        }
    }

    /// A case that wants more rows of a table than there are would wait for ever.
    fn check_pools(&mut self, cluster: &Cluster) {
        let lasting = cluster.initial.map_or(&[][..], |id| &self.routines[id].marks.claims);
        let mut borrowed: HashMap<&abt_journal::Place, Vec<&str>> = HashMap::new();
        for block in &cluster.blocks {
            if lasting.is_empty() {
                borrowed.clear();
            }
            let own = cluster.marks_of(block, &self.routines).into_iter().flat_map(|marks| &marks.claims);
            for claim in lasting.iter().chain(own) {
                let Claim::Borrow { table, variable } = claim else { continue };
                let variables = borrowed.entry(&table.row.place).or_default();
                if !variables.contains(&variable.as_str()) {
                    variables.push(variable);
                }
                if variables.len() > table.rows.len() {
                    let message =
                        format!("`{}` borrows more rows of `{}` than it has", cluster.name, table.name);
                    self.mistakes.at_row(&table.row, message, "add rows to the table");
                }
            }
        }
    }
}

/// A cell may hold several, with commas between them.
fn tags(cells: &[&abt_sheet::Cell]) -> Vec<String> {
    let tags = cells.iter().flat_map(|cell| cell.text.split([',', ';']));
    tags.map(|tag| fold(tag).trim_start_matches('@').to_owned()).filter(|tag| !tag.is_empty()).collect()
}

fn makes_cases(block: &syntax::Block) -> bool {
    matches!(block.heading, Heading::TestCase | Heading::RunActionTable | Heading::PlayGame)
}
