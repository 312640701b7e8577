//! The XML in an OME-TIFF.

use roxmltree::{Document, Node};

use super::description::{Claim, Meaning, several_stacks};
use super::page::Page;
use crate::Error;
use crate::volume::array::bad_volume;

/// `None` if `text` is something else. `directories` are those of the like pages, in order.
pub fn claim(text: &str, page: Page, directories: &[usize]) -> Result<Option<Claim>, Error> {
    let document = match Document::parse(text) {
        Ok(document) if document.root_element().tag_name().name() == "OME" => document,
        Err(error) if text.starts_with('<') && text.contains("openmicroscopy.org") => {
            let warning = format!(
                "its OME description is damaged ({error}), so its pages are read as levels, in their order"
            );
            return Ok(Some(Claim { warning: Some(warning), ..Claim::default() }));
        }
        Ok(_) | Err(_) => return Ok(None),
    };
    let root = document.root_element();
    // A description may cover a whole set of files.
    let is_here = |data: &Node| {
        let file = children(*data, "UUID").next().and_then(|uuid| uuid.text());
        file.zip(root.attribute("UUID")).is_none_or(|(file, own)| file.trim() == own)
    };
    let stacks =
        children(root, "Image").flat_map(|image| children(image, "Pixels")).filter(|&pixels| {
            let mut data = children(pixels, "TiffData").peekable();
            [number(pixels, "SizeY"), number(pixels, "SizeX")]
                == [Some(page.rows), Some(page.columns)]
                && (data.peek().is_none() || data.any(|data| is_here(&data)))
        });
    let stacks: Vec<(Node, Claim)> =
        stacks.map(|pixels| Ok((pixels, axes(pixels, page)?))).collect::<Result<_, Error>>()?;
    if stacks.iter().all(|(_, claim)| claim.pages == Some(1)) {
        // A stack written page by page looks the same as a picture with its mask.
        let warning = (stacks.len() > 1 && directories.len() > 1).then(|| {
            format!(
                "its {} pages are separate OME images (series), but are read as levels",
                directories.len()
            )
        });
        return Ok(Some(Claim { warning, ..Claim::default() }));
    }
    let Ok([(pixels, mut claim)]) = <[_; 1]>::try_from(stacks) else {
        return Err(several_stacks());
    };
    match claim.pages {
        Some(pages) if pages < directories.len() => return Err(several_stacks()),
        Some(pages) if pages == directories.len() => {
            claim.order = order(pixels, is_here, directories)?
        }
        _ => {}
    }
    Ok(Some(claim))
}

fn axes(pixels: Node, page: Page) -> Result<Claim, Error> {
    let length = |name| number(pixels, name).unwrap_or(1);
    Claim::of_axes(&[
        // The samples of one pixel count among the channels.
        (Meaning::Channel, length("SizeC").div_ceil(page.pixel.samples())),
        (Meaning::Depth, length("SizeZ")),
        (Meaning::Time, length("SizeT")),
    ])
}

fn order(
    pixels: Node,
    is_here: impl Fn(&Node) -> bool,
    directories: &[usize],
) -> Result<Option<Vec<usize>>, Error> {
    let mut order = vec![usize::MAX; directories.len()];
    let mut blocks = children(pixels, "TiffData").filter(is_here).peekable();
    if blocks.peek().is_none() {
        return Ok(None);
    }
    for data in blocks {
        // Only one of the three axes is long.
        let firsts = ["FirstZ", "FirstC", "FirstT"].map(|name| number(data, name).unwrap_or(0));
        let first = firsts.into_iter().fold(0, usize::saturating_add);
        let count = number(data, "PlaneCount").unwrap_or(if data.has_attribute("IFD") {
            1
        } else {
            usize::MAX
        });
        let start = number(data, "IFD").unwrap_or(0);
        for (nth, directory) in order.iter_mut().skip(first).take(count).enumerate() {
            *directory = start.saturating_add(nth);
        }
    }
    let mut sorted = order.clone();
    sorted.sort_unstable();
    match sorted == directories {
        true => Ok(Some(order)),
        false => Err(bad_volume(
            "the order of pages in its OME description (TiffData) does not give each level one page",
        )),
    }
}

/// By the name without its prefix.
fn children<'a, 'text>(
    node: Node<'a, 'text>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'text>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

fn number(node: Node, name: &str) -> Option<usize> {
    node.attribute(name)?.trim().parse().ok()
}
