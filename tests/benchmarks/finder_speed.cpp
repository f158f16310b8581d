// Finds, cuts and names in a 3840 x 2160 frame, taking turns with the same steps as plain full-size OpenCV calls.
// Arguments: a model file, the finder's settings, and photos to lay side by side as the frame.

#include "app/console/console.h"
#include "app/jobs/looking.h"
#include "engine/core/error.h"
#include "engine/core/stopwatch.h"
#include "engine/cpu/cpu_engine.h"
#include "engine/metrics/estimate.h"

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>

using namespace weedscope;

namespace {

constexpr Size frameSize{3840, 2160};
constexpr int rounds = 41;

cv::Mat view(const Image& image)
{
    return cv::Mat(image.pixels).reshape(3, image.size.height);
}

Image mosaicOf(std::span<char*> files)
{
    Image frame{frameSize, std::vector<std::uint8_t>(std::size_t{3} * frameSize.width * frameSize.height)};
    const Size cell = decodePhoto(files[0], std::identity()).facts.size;
    std::size_t next = 0;
    for (int y = 0; y < frameSize.height; y += cell.height) {
        for (int x = 0; x < frameSize.width; x += cell.width) {
            const cv::Size part(std::min(cell.width, frameSize.width - x), std::min(cell.height, frameSize.height - y));
            const Image photo = loadPhoto(files[next++ % files.size()], cell).image;
            view(photo)({{}, part}).copyTo(view(frame)({{x, y}, part}));
        }
    }
    return frame;
}

/// It keeps its buffers between frames, and OpenCV has every core. Its filters keep the sizes that ours have on the
/// smaller mask, which is less work than the same reach would be.
class PlainOpenCv {
public:
    PlainOpenCv(const FinderSettings& settings, Engine& engine, const Model& model)
        : m_settings(settings)
        , m_engine(engine)
        , m_model(model)
    {
    }

    std::size_t look(const cv::Mat& frame)
    {
        m_boxes.clear();
        if (m_settings.ranges.empty()) {
            const float share = static_cast<float>(m_settings.excessGreen) / 100;
            cv::transform(frame, m_colour, cv::Matx14f(-1 - share, 2 - share, -1 - share, -48 * share));
            cv::threshold(m_colour, m_mask, 0, 255, cv::THRESH_BINARY);
            addBoxes();
        } else {
            cv::cvtColor(frame, m_colour, cv::COLOR_RGB2HSV);
        }
        for (const HsvRange& range : m_settings.ranges) {
            const auto inHues = [&](int least, int most, cv::Mat& mask) {
                cv::inRange(m_colour, cv::Scalar(least / 2.0, range.saturation.least * 2.55, range.value.least * 2.55),
                            cv::Scalar(most / 2.0, range.saturation.most * 2.55, range.value.most * 2.55), mask);
            };
            const bool wraps = range.hue.least > range.hue.most;
            inHues(range.hue.least, wraps ? 360 : range.hue.most, m_mask);
            if (wraps) {
                inHues(0, range.hue.most, m_spare);
                m_mask |= m_spare;
            }
            addBoxes();
        }
        std::ranges::sort(m_boxes, std::greater(), &cv::Rect::area);
        m_boxes.resize(std::min<std::size_t>(m_boxes.size(), m_settings.mostBoxes));
        const Shape input = m_model.graph.input;
        m_pixels.resize(m_boxes.size() * input.size());
        for (std::size_t i = 0; i < m_boxes.size(); ++i)
            cv::resize(frame(m_boxes[i]), cv::Mat(input.height, input.width, CV_8UC3, &m_pixels[i * input.size()]),
                       {input.width, input.height});
        return m_boxes.empty() ? 0 : answersTo(m_pixels, m_engine, m_model).size();
    }

private:
    void addBoxes()
    {
        cv::medianBlur(m_mask, m_spare, m_settings.median);
        cv::morphologyEx(m_spare, m_mask, cv::MORPH_CLOSE,
                         cv::Mat::ones(m_settings.closing, m_settings.closing, CV_8U));
        cv::Mat_<int> stats;
        cv::Mat centres;
        const int step = (frameSize.width + m_settings.detail - 1) / m_settings.detail;
        for (int label = cv::connectedComponentsWithStats(m_mask, m_labels, stats, centres) - 1; label > 0; --label) {
            const cv::Rect box(stats(label, 0), stats(label, 1), stats(label, 2), stats(label, 3));
            const auto [shorter, longer] = std::minmax(box.width, box.height);
            if (longer >= step * m_settings.smallest &&
                (m_settings.elongation == 0 || 100 * longer <= m_settings.elongation * shorter))
                m_boxes.push_back(box);
        }
    }

    const FinderSettings& m_settings;
    Engine& m_engine;
    const Model& m_model;
    cv::Mat m_colour;
    cv::Mat m_mask;
    cv::Mat m_spare;
    cv::Mat m_labels;
    std::vector<cv::Rect> m_boxes;
    std::vector<std::uint8_t> m_pixels;
};

int measure(std::span<char*> arguments)
{
    if (arguments.size() < 4)
        throw Error("usage: finder_speed MODEL FINDER PHOTO...");
    const Model model = loadModel(arguments[1]).model;
    const std::unique_ptr<Engine> engine = makeCpuEngine(model.graph);
    const Looking looking{0, parseFinder(arguments[2])};
    const Image frame = mosaicOf(arguments.subspan(3));
    PlainOpenCv peer(*looking.finder, *engine, model);
    std::array<std::vector<double>, 5> ms;
    Look look;
    std::size_t peerBoxes = 0;
    for (int round = 0; round < rounds; ++round) {
        cv::setNumThreads(0);
        Stopwatch watch;
        look = lookAt(frame, frameSize, looking, *engine, model);
        const double oursMs = watch.lapMs();
        cv::setNumThreads(cv::getNumberOfCPUs());
        watch.lapMs();
        peerBoxes = peer.look(view(frame));
        for (std::size_t i = 0; const double each : {oursMs, watch.lapMs(), look.findMs, look.cutMs, look.networkMs})
            ms[i++].push_back(each);
    }
    std::ranges::for_each(ms, std::ranges::sort);
    const auto median = [&](std::size_t i) { return quantileOf(ms[i], 0.5); };
    console::print(
        fmt::format(R"({{"frames_per_second": {:.1f}, "ms": {:.2f}, "find_ms": {:.2f}, "cut_ms": {:.2f}, )"
                    R"("network_ms": {:.2f}, "boxes": {}, "opencv_ms": {:.2f}, "opencv_boxes": {}, "ratio": {:.2f}}})"
                    "\n",
                    1000 / median(0), median(0), median(2), median(3), median(4), look.answers.size(), median(1),
                    peerBoxes, median(1) / median(0)));
    return 0;
}

} // namespace

int main(int argc, char** argv)
{
    return console::run([&] { return measure({argv, static_cast<std::size_t>(argc)}); });
}
