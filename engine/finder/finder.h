#pragma once

#include "engine/finder/finder_settings.h"
#include "engine/imaging/photo.h"

// Finds candidates by colour: a threshold, a median filter, a closing, and connected components.
namespace weedscope {

struct Finding {
    /// At full scale, from top to bottom. They may overlap, but each is known by its top left corner.
    std::vector<Box> boxes;
    /// Those past FinderSettings::mostBoxes.
    int leftOut = 0;
};

/// A byte for each pixel, 0 or 255.
struct Mask {
    Size size;
    std::vector<std::uint8_t> pixels;
};

/// The least size at which to decode a photo: enough for the mask, and for small plants to keep their detail.
inline Size sizeToSearch(Size full, const FinderSettings& settings)
{
    return fittedWithin(full, 4 * settings.detail);
}

/// `picture` shows all of a photo or frame of size `full`, at any scale. `mask` receives what was labelled.
Finding findBoxes(const Image& picture, Size full, const FinderSettings& settings, Mask* mask = nullptr);

/// White on black, stretched to a size.
Image pictureOf(const Mask& mask, Size size);

} // namespace weedscope
