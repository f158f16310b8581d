// Processor time from an MJPEG file to the network's 128 x 128 pixels, in ms a frame, for us and for OpenCV in turns.
#include "engine/video/frame_source.h"

#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include <algorithm>
#include <ctime>
#include <map>

using namespace weedscope;

namespace {

constexpr int side = 128;
constexpr int rounds = 7;

void shrink(const cv::Mat& frame)
{
    cv::Mat small;
    cv::resize(frame, small, {side, side}, 0, 0, cv::INTER_AREA);
}

int eachPicture(const std::string& file, const std::function<void(const Picture&)>& use)
{
    FrameSource source(SourceAddress(file), {.whole = true});
    int frames = 0;
    for (; const std::optional<Frame> frame = source.next({}); ++frames)
        use(*frame->picture);
    return frames;
}

int byUs(const std::string& file)
{
    return eachPicture(file, [](const Picture& picture) { std::ignore = picture.rgb({side, side}); });
}

int byLibjpeg(const std::string& file)
{
    return eachPicture(file, [](const Picture& picture) {
        std::string bytes = picture.jpeg();
        shrink(
            cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()), cv::IMREAD_REDUCED_COLOR_8));
    });
}

int byVideoCapture(const std::string& file)
{
    cv::VideoCapture capture(file, cv::CAP_FFMPEG);
    int frames = 0;
    for (cv::Mat frame; capture.read(frame); ++frames)
        shrink(frame);
    return frames;
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 2)
        return 2;
    cv::setNumThreads(0);
    std::map<std::string, std::vector<double>> times;
    for (int round = 0; round < rounds; ++round)
        for (const auto& [name, read] : {std::pair("weedscope", &byUs),
                                         {"libjpeg-turbo at 1/8", &byLibjpeg},
                                         {"cv::VideoCapture", &byVideoCapture}}) {
            const std::clock_t start = std::clock();
            const int frames = read(argv[1]);
            if (frames == 0)
                return 1;
            times[name].push_back(1000.0 * (std::clock() - start) / CLOCKS_PER_SEC / frames);
        }
    std::vector<std::string> members;
    for (auto& [name, each] : times) {
        std::ranges::sort(each);
        members.push_back(fmt::format(R"("{}": {})", name, each[rounds / 2]));
    }
    fmt::print("{{{}}}\n", fmt::join(members, ", "));
    return 0;
}
