#include "engine/engines/registry.h"

#include "engine/core/error.h"
#include "engine/cpu/cpu_engine.h"
#include "engine/dnn/float_engine.h"
#include "engine/fpga/fpga_engine.h"
#include "engine/opencl/gpu_engine.h"
#include "engine/reference/reference_engine.h"
#include "engine/remote/address.h"
#include "engine/remote/client/remote_engine.h"

#include <fmt/core.h>

#include <charconv>

namespace weedscope {
namespace {

std::size_t gpuNumber(const std::string& id)
{
    const std::string_view digits = id == "gpu" ? "0" : std::string_view(id).substr(id.find(':') + 1);
    std::size_t number = 0;
    const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), number);
    if (failure != std::errc() || end != digits.end())
        throw Error(fmt::format("there is no engine '{}': the N of gpu:N is a number from 'weedscope devices'", id));
    return number;
}

} // namespace

std::vector<EngineListing> listEngines()
{
    std::vector<EngineListing> engines = {{"cpu", cpuEngineName(), ""}, {"reference", referenceEngineName, ""}};
    for (EngineListing& engine : listGpuEngines())
        engines.push_back(std::move(engine));
    for (EngineListing& engine : listFpgaEngines())
        engines.push_back(std::move(engine));
    return engines;
}

std::string usualEngineId(const std::string& id)
{
    if (remote::namesServers(id))
        return remote::usualServerId(id);
    return id == "gpu:0" || id == "fpga-sim:zynq-7020" ? id.substr(0, id.find(':')) : id;
}

std::unique_ptr<Engine> openEngine(const std::string& id, const ModelFile& model, const EngineOptions& options)
{
    const Graph& graph = model.model.graph;
    if (model.model.floatNetwork) {
        if (id != "cpu" && (!isGpuEngineId(id) || !options.aocxFile.empty()))
            throw FileError(
                model.path,
                fmt::format(
                    "this is a float network, which only OpenCV DNN runs, on cpu or gpu; '{}' takes integer models",
                    options.aocxFile.empty() ? id : "--aocx"));
        return makeFloatEngine(model, id == "cpu" ? std::nullopt : std::optional(gpuNumber(id)));
    }
    if (remote::namesServers(id))
        return remote::makeRemoteEngine(id, model, options);
    if (id == "cpu")
        return makeCpuEngine(graph);
    if (id == "reference")
        return makeReferenceEngine(graph);
    if (isGpuEngineId(id))
        return makeGpuEngine(graph, {.device = gpuNumber(id), .aocxFile = options.aocxFile});
    if (id.starts_with("fpga"))
        return openFpgaEngine(id, graph);
    throw Error(fmt::format("there is no engine '{}'; 'weedscope devices' lists them", id));
}

} // namespace weedscope
