//! The XML in an OME-TIFF, or in its companion file.

use std::fs::{self, File};
use std::path::Path;

use roxmltree::{Document, Node};

use super::claim::{AxisKind, Claim};
use super::directory::{MOST_WHOLE_BYTES, Tag, TiffFile};
use super::page::Page;
use crate::read::volume::voxel_size::{StatedSide, VoxelSize};
use crate::read::volume::xml::children;

/// The pages that a description is read for.
#[derive(Clone, Copy)]
struct StoredPages<'a> {
    page: Page,
    /// The numbers of their directories, in order.
    levels: &'a [usize],
    /// That of their file. A description may cover a whole set of files.
    uuid: Option<&'a str>,
    /// Whether the description has lost all but its sizes and its order.
    is_salvaged: bool,
}

/// `None` if `text` is something else. A companion file is looked for in `folder`.
pub fn read(
    text: &str,
    page: Page,
    levels: &[usize],
    folder: Option<&Path>,
) -> Option<(Claim, VoxelSize)> {
    let mut pages = StoredPages { page, levels, uuid: None, is_salvaged: false };
    let document = match Document::parse(text) {
        Ok(document) if document.root_element().tag_name().name() == "OME" => document,
        Err(error) if text.starts_with('<') && text.contains("openmicroscopy.org") => {
            pages.is_salvaged = true;
            let salvaged = salvage(text);
            let document = Document::parse(&salvaged).ok();
            let read = document.and_then(|document| pages.described_by(document.root_element()));
            return Some(
                read.unwrap_or_else(|| pages.undescribed(&format!("is damaged ({error})"))),
            );
        }
        Ok(_) | Err(_) => return None,
    };
    let root = document.root_element();
    pages.uuid = root.attribute("UUID");
    let Some(reference) = children(root, "BinaryOnly").next() else {
        return Some(pages.described_by(root).unwrap_or_default());
    };
    let name = reference.attribute("MetadataFile").unwrap_or_default();
    let companion = folder.and_then(|folder| companion(folder, name)).unwrap_or_default();
    let document = Document::parse(&companion).ok();
    let read = document.and_then(|document| pages.described_by(document.root_element()));
    Some(read.unwrap_or_else(|| {
        pages.undescribed(&format!(
            "is in `{name}`, which was not found beside it or cannot be read"
        ))
    }))
}

/// The XML of the file `name`, which is that alone or another TIFF. No other folder is looked in.
fn companion(folder: &Path, name: &str) -> Option<String> {
    let path = folder.join(name.rsplit(['/', '\\', ':']).next()?);
    let metadata = path.metadata().ok().filter(fs::Metadata::is_file)?;
    if let Ok(mut tiff) = TiffFile::open(&mut File::open(&path).ok()?) {
        let texts = tiff.texts(Tag::ImageDescription).ok()?;
        return texts.into_iter().find(|text| text.starts_with('<'));
    }
    if metadata.len() > MOST_WHOLE_BYTES as u64 {
        return None;
    }
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
}

/// Damage lies mostly in names and notes. This keeps only the tags with the sizes and the order.
fn salvage(text: &str) -> String {
    let mut xml = String::new();
    for tag in text.split('<').filter_map(|rest| Some(rest.split_once('>')?.0)) {
        let (name, attributes) = tag.split_once(char::is_whitespace).unwrap_or((tag, ""));
        let attributes = attributes.trim_end_matches('/');
        match name.rsplit(':').next() {
            Some("Pixels") if !name.starts_with('/') => {
                let before = if xml.is_empty() { "<Image>" } else { "</Pixels>" };
                xml += &format!("{before}<Pixels {attributes}>");
            }
            Some("TiffData") if !name.starts_with('/') => {
                xml += &format!("<TiffData {attributes}/>")
            }
            _ => {}
        }
    }
    format!("<OME>{xml}</Pixels></Image></OME>")
}

impl StoredPages<'_> {
    /// One page has no axis to be mistaken about.
    fn undescribed(self, cause: &str) -> (Claim, VoxelSize) {
        let claim = match self.levels.len() {
            1 => Claim::default(),
            pages => Claim::doubted(format!(
                "its OME description {cause}, so its {pages} pages may be channels or points \
                 in time"
            )),
        };
        (claim, VoxelSize::unclear("its OME description, with the size of a cell, cannot be read"))
    }

    fn holds(self, data: Node) -> bool {
        let file = children(data, "UUID").next().and_then(|uuid| uuid.text());
        file.zip(self.uuid).is_none_or(|(file, own)| file.trim() == own)
    }

    /// `None` if it has no image of these pages.
    fn described_by(self, root: Node) -> Option<(Claim, VoxelSize)> {
        let is_here = |pixels: &Node| {
            let mut data = children(*pixels, "TiffData").peekable();
            [number(*pixels, "SizeY"), number(*pixels, "SizeX")]
                == [Some(self.page.rows), Some(self.page.columns)]
                && (data.peek().is_none() || data.any(|data| self.holds(data)))
        };
        let images = children(root, "Image").flat_map(|image| children(image, "Pixels"));
        let images: Vec<Node> = images.filter(is_here).collect();
        let size = voxel_size(*images.first()?);
        Some((self.claim(&images), size))
    }

    fn claim(self, images: &[Node]) -> Claim {
        let pages = self.levels.len();
        if images.iter().all(|&pixels| self.axes(pixels).pages == Some(1)) {
            if images.len() == 1 || pages == 1 {
                return Claim::default();
            }
            if self.is_salvaged || images.iter().any(|&pixels| has_own_name(pixels)) {
                return Claim::doubted(format!("its {pages} pages are separate OME images"));
            }
            return Claim::warned(format!(
                "its {pages} pages are read as levels; each is an OME image, \
                 as when a stack is written page by page"
            ));
        }
        let &[pixels] = images else { return Claim::of_several_stacks() };
        let mut claim = self.axes(pixels);
        if claim.objection.is_some() || claim.pages > Some(pages) {
            return claim;
        }
        if claim.pages < Some(pages) {
            return Claim::of_several_stacks();
        }
        claim.order = self.order(pixels);
        if claim.order.is_none() {
            return Claim::refused(
                "the order of pages in its OME description (TiffData) does not give each \
                 level one page",
            );
        }
        claim
    }

    fn axes(self, pixels: Node) -> Claim {
        let length = |name| number(pixels, name).unwrap_or(1);
        let is_described = |channel: Node| {
            let signs = ["Name", "Fluor", "EmissionWavelength", "ExcitationWavelength"];
            signs.iter().any(|&name| channel.attribute(name).is_some_and(|text| !text.is_empty()))
        };
        let has_channels = children(pixels, "Channel").any(is_described);
        // The samples of one pixel count among the channels.
        let channels = usize::div_ceil(length("SizeC"), self.page.pixel.samples());
        Claim::of_axes(&[
            (AxisKind::Channel { is_meant: has_channels || self.is_salvaged }, channels),
            (AxisKind::Depth, length("SizeZ")),
            (AxisKind::Time, length("SizeT")),
        ])
    }

    /// `None` unless each level gets one page.
    fn order(self, pixels: Node) -> Option<Vec<usize>> {
        let mut order = vec![usize::MAX; self.levels.len()];
        let mut blocks = children(pixels, "TiffData").filter(|&data| self.holds(data)).peekable();
        if blocks.peek().is_none() {
            return Some(self.levels.to_vec());
        }
        for data in blocks {
            // Only one of the three axes is long.
            let firsts = ["FirstZ", "FirstC", "FirstT"].map(|name| number(data, name).unwrap_or(0));
            let first = firsts.into_iter().fold(0, usize::saturating_add);
            let usual_count = if data.has_attribute("IFD") { 1 } else { usize::MAX };
            let count = number(data, "PlaneCount").unwrap_or(usual_count);
            let start: usize = number(data, "IFD").unwrap_or(0);
            for (nth, directory) in order.iter_mut().skip(first).take(count).enumerate() {
                *directory = start.saturating_add(nth);
            }
        }
        let mut sorted = order.clone();
        sorted.sort_unstable();
        (sorted == self.levels).then_some(order)
    }
}

/// tifffile calls its images `Image0`, `Image1` and so on.
fn has_own_name(pixels: Node) -> bool {
    let name = pixels.parent().and_then(|image| image.attribute("Name")).unwrap_or_default();
    !matches!(name.trim_end_matches(|c: char| c.is_ascii_digit()), "" | "Image" | "Image:")
}

fn voxel_size(pixels: Node) -> VoxelSize {
    VoxelSize::new(["Z", "Y", "X"].map(|axis| {
        let unit = pixels.attribute(&*format!("PhysicalSize{axis}Unit")).unwrap_or("µm");
        Some(StatedSide { length: number(pixels, &format!("PhysicalSize{axis}"))?, unit })
    }))
}

fn number<T: std::str::FromStr>(node: Node, name: &str) -> Option<T> {
    node.attribute(name)?.trim().parse().ok()
}
