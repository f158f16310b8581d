#pragma once

#include "engine/imaging/photo.h"

#include <string_view>

// A decoder for each format, straight on its library: OpenCV's imgcodecs would add 90 ms to every start, and passes a
// JPEG that is cut short as whole. All throw Error.
namespace weedscope::imaging {

struct Exif {
    /// 1 to 8, as in the EXIF tag.
    int orientation = 1;
    Capture capture = {};
};

/// A picture as it is stored, before its orientation is applied.
struct Decoded {
    Size fullSize;
    Image image;
    Exif exif;
};

/// Throws if a picture has no pixels or is over the limit.
Size checkedSize(std::int64_t width, std::int64_t height);
Image blankImage(Size size, int channels);
/// Lays an image of four bytes a pixel over white, as a viewer shows it.
void flattenAlpha(Image& image, bool premultiplied);

/// Damaged metadata reads as none: the picture is still good.
Exif parseExifBlock(std::string_view tiffBlock, std::string_view xmpPacket = {});
Exif findExif(std::string_view file);

/// At a half, a quarter or an eighth of its size where that still gives what is wanted.
Decoded decodeJpeg(std::string_view bytes, const Wanted& wanted);
Decoded decodePng(std::string_view bytes);
Decoded decodeWebp(std::string_view bytes);
Decoded decodeBmp(std::string_view bytes);
Decoded decodeTiff(std::string_view bytes);
Decoded decodeHeif(std::string_view bytes);

struct JpegHeader {
    /// Upright.
    Size size;
    /// Many cameras leave the usual ones out of their frames, and not every viewer knows them.
    bool hasHuffmanTables = false;
};

JpegHeader readJpegHeader(std::string_view bytes);
std::string encodeJpeg(const Image& image);

/// As decodePhoto, but with no hash or stamp.
Photo decodeBytes(std::string_view bytes, const Wanted& wanted);

/// These apply an EXIF orientation.
Size turned(Size size, int orientation);
Image upright(Image image, int orientation);

/// By averaging areas.
Image resized(Image image, Size size);

/// The greatest of 1, 2, 4 and 8 by which `full` can be divided and still hold `wanted`.
int reductionFor(Size full, Size wanted);

/// The size that a picture of `fullSize` is resized to, both as stored.
Size storedTarget(Size fullSize, int orientation, const Wanted& wanted);

} // namespace weedscope::imaging
