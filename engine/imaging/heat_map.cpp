#include "engine/imaging/heat_map.h"

#include "engine/engines/engine.h"

#include "engine/model/prediction.h"

#include <opencv2/core.hpp>

namespace weedscope {

HeatMap heatMapOf(Engine& engine, const Model& model, const Image& picture, int label)
{
    constexpr int cells = 16;
    constexpr int partCells = 5;
    const auto [width, height] = picture.size;
    const cv::Mat whole = cv::Mat(picture.pixels).reshape(3, height);
    const cv::Size part(std::max(1, width * partCells / cells), std::max(1, height * partCells / cells));
    cv::Mat1f sums(cells, cells, 0.0F);
    cv::Mat1f counts(cells, cells, 0.0F);
    cv::Mat mirrored;
    for (int row = 0; row + partCells <= cells; ++row) {
        for (int column = 0; column + partCells <= cells; ++column) {
            const cv::Rect kept({width * column / cells, height * row / cells}, part);
            cv::copyMakeBorder(whole(kept), mirrored, kept.y, height - kept.br().y, kept.x, width - kept.br().x,
                               cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
            const std::vector<std::int32_t> scores =
                scoresOf(engine, model.graph, {mirrored.data, picture.pixels.size()});
            sums({column, row, partCells, partCells}) += probabilities(scores, model.calibration)[label];
            counts({column, row, partCells, partCells}) += 1;
        }
    }
    sums /= counts;
    return {{cells, cells}, {sums.begin(), sums.end()}};
}

} // namespace weedscope
