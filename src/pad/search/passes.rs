//! The default search: passes of the beam from the start, then passes and cuts that shorten the
//! route that they found.

use super::beam::{Beam, Report, Width};
use super::board_batch::Word;
use super::problem::{Problem, RankedPath};
use super::upper_bound::GOAL_PART_SCORE;
use crate::base::clock::Deadline;
use crate::pad::bits;

/// The default width of a search with no time limit. With goals, each position takes longer to rate.
const USUAL_WIDTH: usize = 12_000;
/// The network for 6x5 boards has had the most training, and needs less.
const USUAL_WIDTH_ON_6X5: usize = 2_500;
const USUAL_WIDTH_FOR_GOALS: usize = 5_000;
/// A first pass this narrow has an answer within a millisecond or two.
const FIRST_WIDTH: usize = 64;

/// The widest beam that keeps the process under 200 MB.
fn widest<W>(problem: &Problem) -> usize {
    let history = 3 * problem.size.area();
    150_000_000
        / (2 * size_of::<super::board_batch::Node<W>>() + 6 * problem.exits.len() + 36 + history)
}

pub(super) fn starts(problem: &Problem) -> Vec<Vec<u8>> {
    bits::each(problem.starts).map(|start| vec![start]).collect()
}

pub(super) fn usual_width(problem: &Problem) -> usize {
    let usual = match (problem.is_plain, problem.size.area()) {
        (false, _) => USUAL_WIDTH_FOR_GOALS,
        (true, 30) => USUAL_WIDTH_ON_6X5,
        (true, _) => USUAL_WIDTH,
    };
    problem.request.beam_width.unwrap_or(usual)
}

impl<W: Word> Beam<'_, W> {
    fn pass(
        &mut self,
        roots: &[Vec<u8>],
        most: usize,
        until: Deadline,
        best: &mut RankedPath,
    ) -> Report {
        if self.deadline().has_passed() {
            return Report::default();
        }
        let report = self.run(roots, Width { most, until }, best, |_| {});
        if !self.samples_skyfall {
            *best = self.problem.ranked(std::mem::take(&mut best.path));
        }
        trim(self.problem, best);
        report
    }

    /// Searches at a fixed width, for a problem with no time limit.
    pub(super) fn search_at(&mut self, width: usize, best: &mut RankedPath) {
        let starts = starts(self.problem);
        self.pass(&starts, FIRST_WIDTH.min(width), Deadline::NEVER, best);
        if self.pass(&starts, width, Deadline::NEVER, best).was_full {
            self.retry_unmet_goals(width, Deadline::NEVER, best);
            self.shorten(width.div_ceil(4), Deadline::NEVER, best);
        }
    }

    /// Spends the time on the widest passes that fit it, up to a `width` if there is one.
    pub(super) fn search_until(
        &mut self,
        deadline: Deadline,
        width: Option<usize>,
        best: &mut RankedPath,
    ) {
        let mut starts = starts(self.problem);
        let most = width.unwrap_or(widest::<W>(self.problem));
        // Nearly every step of the first pass finds a better route, and sampling skyfall for each of
        // those could use up the time before the pass has a good one.
        self.samples_skyfall = false;
        self.pass(&starts, FIRST_WIDTH.min(most), deadline.share(0.5), best);
        self.samples_skyfall = true;
        let seconds_left = || deadline.left().map_or(f64::MAX, |left| left.as_secs_f64());
        // A narrow pass first learns how long the route is, so that the wide one can divide its time.
        for share in [0.04, 0.95] {
            let began = seconds_left();
            let report = self.pass(&starts, most, deadline.share(share), best);
            if !report.was_full {
                return;
            }
            self.retry_unmet_goals(most, deadline.share(0.05), best);
            if !report.was_narrowed && width.is_some() {
                break;
            }
            if !report.was_narrowed {
                // Memory allows no wider beam, so each group of first orbs gets a beam of its own.
                let left = seconds_left();
                let groups = ((0.9 * left / (began - left)) as usize).min(starts.len());
                starts.sort_by_key(|path| bits::orb_at(&self.problem.board.planes, path[0]));
                for group in (0..groups).filter(|_| groups > 1) {
                    let roots =
                        &starts[group * starts.len() / groups..(group + 1) * starts.len() / groups];
                    self.pass(roots, most, deadline.share(0.95 / (groups - group) as f64), best);
                }
                break;
            }
        }
        self.shorten(most, deadline, best);
    }

    /// While a goal is unmet, tries a pass that cares little for anything else.
    fn retry_unmet_goals(&mut self, most: usize, until: Deadline, best: &mut RankedPath) {
        if self.problem.upper_bound - best.rank.score > GOAL_PART_SCORE / 2 {
            self.heuristic.goals_first = true;
            self.pass(&starts(self.problem), most, until, best);
            self.heuristic.goals_first = false;
        }
    }

    /// Searches again from points along the best route, with the whole beam on what follows them.
    fn shorten(&mut self, most: usize, deadline: Deadline, best: &mut RankedPath) {
        for (eighths, share) in [(1, 0.55), (3, 0.95)] {
            let root = best.path[..=best.rank.moves.0 * eighths / 8].to_vec();
            self.pass(&[root], most, deadline.share(share), best);
        }
    }
}

/// Cuts out stretches of the route for as long as that makes it no worse: its first or last steps,
/// or a detour between two cells that are the same or neighbours.
pub(super) fn trim(problem: &Problem, best: &mut RankedPath) {
    loop {
        let (path, before) = (best.path.clone(), best.rank);
        let joins = |from: usize, to: usize| match (from.checked_sub(1), path.get(to)) {
            (None, Some(&start)) => problem.starts >> start & 1 == 1,
            (Some(last), Some(&next)) => problem.steps(path[last]).any(|step| step.1 == next),
            (_, None) => true,
        };
        for from in 0..path.len() {
            if problem.deadline.has_passed() {
                return;
            }
            for to in (from + 1..=path.len()).filter(|&to| joins(from, to)) {
                let cut = [&path[..from], &path[to..]].concat();
                if cut.len() > 1
                    && problem.evaluate(problem.dragged(&cut)).score() >= best.rank.score
                {
                    best.keep_better(problem.ranked(cut));
                }
            }
        }
        if best.rank == before {
            return;
        }
    }
}
