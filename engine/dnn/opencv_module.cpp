#include "engine/core/error.h"
#include "engine/dnn/captured_output.h"
#include "engine/dnn/dnn.h"

#include <opencv2/core/ocl.hpp>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/dnn.hpp>

#include <utility>

namespace weedscope::dnn {
namespace {

// OpenCV nests its messages, each with its source file and "error: (CODE:KIND)", over several lines.
std::string plainMessage(const cv::Exception& error)
{
    std::string text = error.err;
    for (std::size_t start = 0; (start = text.find("OpenCV(")) != std::string::npos;) {
        const std::size_t kind = text.find("error: (", start);
        const std::size_t end = kind == std::string::npos ? kind : text.find(") ", kind);
        text.erase(start, end == std::string::npos ? end : end + 2 - start);
    }
    std::string line;
    for (const char each : text) {
        const bool isSpace = each == '\n' || each == ' ' || (each == '>' && (line.empty() || line.back() == ' '));
        if (!isSpace)
            line += each;
        else if (!line.empty() && line.back() != ' ')
            line += ' ';
    }
    return line.substr(0, line.find_last_not_of(' ') + 1);
}

template <class Work> auto reportingErrors(const Work& work)
try {
    return work();
} catch (const cv::Exception& error) {
    throw Error("OpenCV DNN cannot run it: " + plainMessage(error));
} catch (const std::logic_error& error) {
    throw Error(std::string("OpenCV DNN cannot run it: ") + error.what());
}

// OpenCV prints the log of a kernel that does not compile, and then runs its layer on the processor. The dummy only
// tries an option of Intel's.
void refuseFailedKernels(const std::string& printed)
{
    const std::string heading = "OpenCL program build log: ";
    for (std::size_t at = printed.find(heading); at != std::string::npos; at = printed.find(heading, at + 1))
        if (const std::string log = printed.substr(at + heading.size()); !log.starts_with("dnn/dummy"))
            throw Error("OpenCV's kernels do not compile for this device, so use the cpu engine: " +
                        log.substr(0, log.find('\n')));
}

class OpenCvNet : public Net {
public:
    OpenCvNet(const std::string& onnx, const OpenClTarget& target)
        : m_net(cv::dnn::readNetFromONNX(onnx.data(), onnx.size()))
    {
        m_net.setPreferableBackend(cv::dnn::DNN_BACKEND_OPENCV);
        if (target.device == nullptr)
            return;
        if (!cv::ocl::haveOpenCL())
            throw Error("OpenCV cannot use OpenCL here");
        m_context = cv::ocl::OpenCLExecutionContext::create(target.platformName, target.platform, target.context,
                                                            target.device);
        m_net.setPreferableTarget(cv::dnn::DNN_TARGET_OPENCL);
    }

    std::vector<float> run(std::span<float> input, const std::vector<int>& dimensions) override
    {
        return reportingErrors([&] {
            if (m_context.empty())
                return forward(input, dimensions);
            // OpenCV keeps its device for each thread, and without one it would quietly use the processor.
            const cv::ocl::OpenCLExecutionContextScope scope(m_context);
            if (!cv::ocl::useOpenCL())
                throw Error("OpenCV will not use this OpenCL device");
            if (std::exchange(m_compiledFor, dimensions) == dimensions)
                return forward(input, dimensions);
            const CapturedOutput log;
            std::vector<float> output = forward(input, dimensions);
            refuseFailedKernels(log.text());
            return output;
        });
    }

private:
    std::vector<float> forward(std::span<float> input, const std::vector<int>& dimensions)
    {
        m_net.setInput(cv::Mat(dimensions, CV_32F, input.data()));
        const cv::Mat output = m_net.forward();
        CV_CheckTypeEQ(output.type(), CV_32F, "the output must be floats");
        return {output.begin<float>(), output.end<float>()};
    }

    std::vector<int> m_compiledFor;
    cv::ocl::OpenCLExecutionContext m_context;
    cv::dnn::Net m_net;
};

std::unique_ptr<Net> load(const std::string& onnx, const OpenClTarget& target)
{
    return reportingErrors([&] { return std::make_unique<OpenCvNet>(onnx, target); });
}

} // namespace

extern "C" const Module* weedscopeDnn()
{
    // Some of its notes go to standard output, among the results.
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    // Our threads take a picture each.
    cv::setNumThreads(0);
    static const Module module = {"OpenCV " CV_VERSION, load};
    return &module;
}

} // namespace weedscope::dnn
