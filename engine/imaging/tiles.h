#pragma once

#include "engine/imaging/photo.h"

namespace weedscope {

inline constexpr int smallestTile = 64;
inline constexpr int largestTile = 8192;
/// The side of the photos that the bundled model learnt from.
inline constexpr int usualTile = 256;

/// Squares that cover the photo, row by row. The last of a row or a column ends at the edge, and so overlaps its
/// neighbour.
std::vector<Box> tilesOf(Size photo, int side);

/// The size at which to decode a photo, so that a box of it has at least the size `wanted`.
Size sizeToDecode(Size photo, Box box, Size wanted);

/// So that each of these boxes has at least the size that is wanted of it.
Size sizeToDecode(Size photo, const std::vector<Box>& boxes, const std::function<Size(Box)>& wanted);

/// The part of a tile that no earlier one covers.
Box ownPartOf(Box tile);

/// The share of the photo that is this tile's own part.
double shareOfPhoto(Box tile, Size photo);

/// Whether shrinking it whole would leave leaves far smaller than those that a model learnt from.
bool wantsTiles(Size photo);

/// The ground that a box of a located photo shows.
Patch patchOf(Position camera, const PhotoFacts& facts, Box box);

} // namespace weedscope
