//! How many pages a TIFF's description promises. The directories alone can tell of fewer:
//! ImageJ and tifffile write only the first for very large stacks.

use crate::Error;
use crate::volume::array::bad_volume;

/// `None` if the description does not say. `page` is rows and columns.
pub(super) fn promised_pages(description: &str, page: [u64; 2]) -> Result<Option<u64>, Error> {
    let number_after = |key: &str| {
        let (_, rest) = description.split_once(key)?;
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u64>().ok()
    };
    let product = |numbers: &[u64]| {
        numbers.iter().fold(1u64, |product, &number| product.saturating_mul(number))
    };
    let (axes, pages) = if description.starts_with("ImageJ=") {
        let axes =
            ["\nchannels=", "\nslices=", "\nframes="].map(|key| number_after(key).unwrap_or(1));
        (axes.to_vec(), number_after("\nimages="))
    } else if description.contains("<OME") {
        let axes =
            [" SizeC=\"", " SizeZ=\"", " SizeT=\""].map(|key| number_after(key).unwrap_or(1));
        (axes.to_vec(), Some(product(&axes)))
    } else if let Some((_, rest)) = description.split_once("\"shape\": [") {
        let sides = rest.split(']').next().unwrap_or_default().split(',');
        let axes: Vec<u64> = sides.filter_map(|side| side.trim().parse().ok()).collect();
        // A fourth axis of 1 is a single sample for each pixel.
        let cells = axes.strip_suffix(&[1]).filter(|_| axes.len() > 3).unwrap_or(&axes);
        let Some(outer) = cells.strip_suffix(&page) else {
            return Err(bad_volume(format!(
                "the pages are not the levels of the shape {axes:?} in the description; save it as .npy instead"
            )));
        };
        (outer.to_vec(), Some(product(outer)))
    } else {
        return Ok(None);
    };
    if axes.iter().filter(|&&side| side > 1).count() > 1 {
        return Err(bad_volume(
            "a stack with more than three axes, such as channels or time; expected one page a level",
        ));
    }
    Ok(pages)
}
