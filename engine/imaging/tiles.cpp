#include "engine/imaging/tiles.h"

#include <algorithm>

namespace weedscope {

std::vector<Box> tilesOf(Size photo, int side)
{
    const Size tile{std::min(side, photo.width), std::min(side, photo.height)};
    std::vector<Box> tiles;
    for (int y = 0; y < photo.height; y += side)
        for (int x = 0; x < photo.width; x += side)
            tiles.push_back({std::min(x, photo.width - tile.width), std::min(y, photo.height - tile.height), tile.width,
                             tile.height});
    return tiles;
}

Size sizeToDecode(Size photo, Box box, Size wanted)
{
    box = box.within(photo);
    const auto scaled = [](std::int64_t full, int part, int partWanted) {
        return static_cast<int>(std::min(full, (full * partWanted + part - 1) / part));
    };
    return {scaled(photo.width, box.width, wanted.width), scaled(photo.height, box.height, wanted.height)};
}

Size sizeToDecode(Size photo, const std::vector<Box>& boxes, const std::function<Size(Box)>& wanted)
{
    Size largest;
    for (const Box box : boxes) {
        const Size size = sizeToDecode(photo, box, wanted(box));
        largest = {std::max(largest.width, size.width), std::max(largest.height, size.height)};
    }
    return largest;
}

Box ownPartOf(Box tile)
{
    const auto own = [](int start, int length) { return start % length == 0 ? length : start % length; };
    const Size size{own(tile.x, tile.width), own(tile.y, tile.height)};
    return {tile.x + tile.width - size.width, tile.y + tile.height - size.height, size.width, size.height};
}

double shareOfPhoto(Box tile, Size photo)
{
    const Box own = ownPartOf(tile.within(photo));
    return 1.0 * own.width * own.height / photo.width / photo.height;
}

bool wantsTiles(Size photo)
{
    return std::min(photo.width, photo.height) >= 2 * usualTile &&
           std::max(photo.width, photo.height) >= 3.5 * usualTile;
}

Patch patchOf(Position camera, const PhotoFacts& facts, Box box)
{
    const std::optional<Footprint>& footprint = facts.capture.footprint;
    if (!footprint)
        return {camera};
    box = box.within(facts.size);
    const double halfPixel = footprint->longSideMetres / std::max(facts.size.width, facts.size.height) / 2;
    const Offset fromMiddle{(2 * box.x + box.width - facts.size.width) * halfPixel,
                            (facts.size.height - 2 * box.y - box.height) * halfPixel};
    return {LocalPlane(camera).positionOf(fromMiddle.turned(footprint->heading)), box.width * halfPixel,
            box.height * halfPixel, footprint->heading};
}

} // namespace weedscope
