//! What a description says of its stack. The directories alone tell neither how many axes and
//! stacks there are, nor of pages that ImageJ and tifffile give no directory.

use super::directory::CONVERT;

#[derive(Default)]
pub struct Claim {
    pub pages: Option<usize>,
    /// The directory of each level, by its number, if that is given.
    pub order: Option<Vec<usize>>,
    /// Whether this writer may give only the first page a directory.
    pub may_lie_behind: bool,
    /// Whether it does so here.
    pub is_truncated: bool,
    /// Whether even a single page is a volume.
    pub has_level_axis: bool,
    pub warning: Option<String>,
    /// Why the pages are not the levels of one volume.
    pub objection: Option<String>,
}

/// What an axis besides the rows and columns is said to be. A channel or time `is_meant` if there is
/// more to it than a label that the writer gives by default.
#[derive(Clone, Copy)]
pub enum AxisKind {
    Depth,
    Channel { is_meant: bool },
    Time { is_meant: bool },
}

impl Claim {
    pub fn of_axes(axes: &[(AxisKind, usize)]) -> Self {
        let long: Vec<_> = axes.iter().filter(|(_, length)| *length > 1).collect();
        let pages = long.iter().map(|(_, length)| *length).fold(1, usize::saturating_mul);
        let mut claim = Self { pages: Some(pages), ..Self::default() };
        let (name, is_meant) = match long[..] {
            [] | [(AxisKind::Depth, _)] => return claim,
            [&(AxisKind::Channel { is_meant }, _)] => ("channels", is_meant),
            [&(AxisKind::Time { is_meant }, _)] => ("points in time", is_meant),
            _ => {
                claim.objection = Some(
                    "a stack with more than three axes, such as channels or time; expected one page a level, so save one channel at one time".to_owned(),
                );
                return claim;
            }
        };
        if is_meant {
            claim.objection = Some(format!(
                "its {pages} pages are {name}, not levels; save one of them, or if they are levels after all, convert it in Python: {CONVERT}"
            ));
        } else {
            claim.warning = Some(format!(
                "its {pages} pages are read as levels; they are labelled as {name}, as writers often do by default"
            ));
        }
        claim
    }

    pub fn refused(reason: impl ToString) -> Self {
        Self { objection: Some(reason.to_string()), ..Self::default() }
    }

    pub fn of_several_stacks() -> Self {
        Self::refused(
            "several stacks (series) in one file; expected one, so save each to a file of its own",
        )
    }
}
