//! What a description says of its stack. The directories alone tell neither how many axes and
//! stacks there are, nor of pages that ImageJ and tifffile give no directory.

/// ImageJ shows no more channels than this together. More are a stack with a writer's default label.
const MOST_CHANNELS: usize = 8;

const TOO_MANY_AXES: &str = "a stack with more than three axes, such as channels or time; \
    expected one page a level, so save one channel at one time";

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
    /// Why the pages may not be levels, unless the user says that they are.
    pub doubt: Option<String>,
    /// Why the pages are not the levels of one volume.
    pub objection: Option<String>,
}

/// What an axis besides the rows and columns is said to be.
#[derive(Clone, Copy)]
pub enum AxisKind {
    Depth,
    /// It `is_meant` if there is more to it than a label that the writer gives by default.
    Channel {
        is_meant: bool,
    },
    Time,
}

impl Claim {
    pub fn of_axes(axes: &[(AxisKind, usize)]) -> Self {
        let long: Vec<_> = axes.iter().filter(|(_, length)| *length > 1).collect();
        let pages = long.iter().map(|(_, length)| *length).fold(1, usize::saturating_mul);
        let claim = match long[..] {
            [] | [(AxisKind::Depth, _)] => Self::default(),
            [(AxisKind::Channel { is_meant: false }, _)] if pages > MOST_CHANNELS => {
                Self::warned(format!(
                    "its {pages} pages are read as levels; they are labelled as channels, \
                     as writers often do by default"
                ))
            }
            [(AxisKind::Channel { .. }, _)] => {
                Self::doubted(format!("its {pages} pages are labelled as channels"))
            }
            [(AxisKind::Time, _)] => {
                Self::doubted(format!("its {pages} pages are labelled as points in time"))
            }
            _ => Self::refused(TOO_MANY_AXES),
        };
        Self { pages: Some(pages), ..claim }
    }

    pub fn warned(warning: String) -> Self {
        Self { warning: Some(warning), ..Self::default() }
    }

    pub fn doubted(doubt: String) -> Self {
        Self { doubt: Some(doubt), ..Self::default() }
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
