// Our OpenCL engine and float32 networks of the same shape, on the same device, taking turns. Every time runs from
// pixels in the host's memory to scores in it.
#include "engine/bench/noise.h"
#include "engine/core/files.h"
#include "engine/core/stopwatch.h"
#include "engine/model/model.h"
#include "engine/opencl/devices.h"
#include "engine/opencl/gpu_engine.h"
#include "tests/benchmarks/clblast_network.h"

#include <nlohmann/json.hpp>
#include <opencv2/core/ocl.hpp>
#include <opencv2/dnn.hpp>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>

using namespace weedscope;
using test::ClblastNetwork;

namespace {

constexpr int rounds = 7;
constexpr double turnMs = 300;

double median(std::vector<double> values)
{
    std::ranges::sort(values);
    return values[values.size() / 2];
}

double medianMs(const std::function<void()>& work)
{
    std::vector<double> times;
    for (const Stopwatch turn; turn.elapsedMs() < turnMs;) {
        const Stopwatch call;
        work();
        times.push_back(call.elapsedMs());
    }
    return median(times);
}

cv::dnn::Net openPeer(const std::string& file, cv::dnn::Target target)
{
    cv::dnn::Net net = cv::dnn::readNetFromONNX(file);
    net.setPreferableBackend(cv::dnn::DNN_BACKEND_OPENCV);
    net.setPreferableTarget(target);
    return net;
}

cv::Mat run(cv::dnn::Net& net, const cv::Mat& input)
{
    net.setInput(input);
    return net.forward();
}

// OpenCV falls back to its processor code without a word.
void checkPeer(cv::dnn::Net& peer, const std::string& file, const cv::Mat& input, const Device& ours)
{
    cv::dnn::Net plain = openPeer(file, cv::dnn::DNN_TARGET_CPU);
    if (cv::norm(run(peer, input), run(plain, input), cv::NORM_RELATIVE | cv::NORM_L2) > 1e-3)
        throw std::runtime_error("OpenCV's OpenCL target gives wrong scores");
    if (!cv::ocl::useOpenCL() || !ours.name.starts_with(cv::ocl::Device::getDefault().name()))
        throw std::runtime_error("OpenCV is not on " + ours.name + "; set OPENCV_OPENCL_DEVICE");
    for (const std::string& name : peer.getLayerNames())
        if (peer.getLayer(name)->type == "Convolution" &&
            peer.getLayer(name)->preferableTarget != cv::dnn::DNN_TARGET_OPENCL)
            throw std::runtime_error("OpenCV does not run " + name + " on OpenCL");
}

nlohmann::json compare(Engine& engine, const Graph& graph, const std::string& peerFile, int batch)
{
    const std::vector<std::uint8_t> pixels = noisePictures(graph.input, batch);
    std::vector<std::int32_t> scores = scoresOf(engine, graph, pixels);
    cv::Mat input({batch, graph.input.channels, graph.input.height, graph.input.width}, CV_32F);
    cv::randu(input, 0, 1);
    cv::dnn::Net peer = openPeer(peerFile, cv::dnn::DNN_TARGET_OPENCL);
    checkPeer(peer, peerFile, input, engine.device());

    const cl::Device device = opencl::findDevices().devices.at(0).handle;
    ClblastNetwork convgemm(device, graph, batch, ClblastNetwork::Method::Convgemm);
    ClblastNetwork im2col(device, graph, batch, ClblastNetwork::Method::Im2col);

    const std::map<std::string, std::function<void()>> contenders = {
        {"weedscope", [&] { engine.classify(pixels, scores); }},
        {"OpenCV DNN", [&] { run(peer, input); }},
        {"CLBlast, Convgemm", [&] { convgemm.run(); }},
        {"CLBlast, Im2col and Gemm", [&] { im2col.run(); }}};
    // The first call compiles kernels.
    for (const auto& [name, work] : contenders)
        work();
    std::map<std::string, std::vector<double>> times;
    for (int round = 0; round < rounds; ++round)
        for (const auto& [name, work] : contenders)
            times[name].push_back(medianMs(work) / batch);

    nlohmann::json result = {{"batch", batch}};
    for (const auto& [name, ms] : times)
        result["ms_per_image"][name] = median(ms);
    return result;
}

} // namespace

// Arguments: our model, the float32 network of its shape, and a file for the results, since OpenCV prints logs.
int main(int argc, char** argv)
try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const Graph graph = loadModel(arguments.at(0)).model.graph;
    const std::unique_ptr<Engine> engine = makeGpuEngine(graph);
    nlohmann::json output = {{"device", engine->device().name}, {"driver", engine->device().driver}};
    for (const int batch : {1, 32})
        output["results"].push_back(compare(*engine, graph, arguments.at(1), batch));
    replaceFile(arguments.at(2), output.dump());
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
