#pragma once

#include <memory>

struct jpeg_decompress_struct; // NOLINT(readability-identifier-naming): libjpeg's.

namespace weedscope::imaging {

/// The data is damaged or odd. libjpeg, left to itself, knows what to make of it.
struct IrregularJpeg {};

/// At an eighth of its size a block is its first coefficient alone, and nearly all the time goes on finding where the
/// next block starts. This replaces libjpeg's Huffman decoder with one that passes several coefficients at a look-up,
/// and gives the same pixels. Call it after jpeg_start_decompress on a source in memory, and keep what it returns while
/// reading lines, which may then throw IrregularJpeg. Null where it does not apply.
std::shared_ptr<void> skimJpeg(jpeg_decompress_struct& info);

} // namespace weedscope::imaging
