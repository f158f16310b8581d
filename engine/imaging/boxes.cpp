#include "engine/imaging/boxes.h"

namespace weedscope {
namespace {

std::vector<Box> without(const std::vector<Box>& pieces, Box hole)
{
    std::vector<Box> left;
    for (const Box piece : pieces) {
        const Box cut = commonPartOf(piece, hole);
        if (cut.width == 0) {
            left.push_back(piece);
            continue;
        }
        const int right = cut.x + cut.width;
        const int bottom = cut.y + cut.height;
        for (const Box rest : {Box{piece.x, piece.y, piece.width, cut.y - piece.y},
                               Box{piece.x, bottom, piece.width, piece.y + piece.height - bottom},
                               Box{piece.x, cut.y, cut.x - piece.x, cut.height},
                               Box{right, cut.y, piece.x + piece.width - right, cut.height}})
            if (areaOf(rest) > 0)
                left.push_back(rest);
    }
    return left;
}

} // namespace

std::vector<double> sharesOfPhoto(std::span<const Box> boxes, Size photo)
{
    std::vector<double> shares(boxes.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        std::vector<Box> pieces = {boxes[i]};
        for (std::size_t other = 0; other < boxes.size(); ++other)
            if (commonPartOf(boxes[i], boxes[other]).width > 0 &&
                std::pair(areaOf(boxes[other]), other) < std::pair(areaOf(boxes[i]), i))
                pieces = without(pieces, boxes[other]);
        for (const Box piece : pieces)
            shares[i] += areaOf(piece) / photo.width / photo.height;
    }
    return shares;
}

} // namespace weedscope
