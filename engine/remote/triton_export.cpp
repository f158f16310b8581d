#include "engine/remote/triton_export.h"

#include "engine/core/text.h"
#include "engine/model/loading.h"
#include "engine/remote/address.h"
#include "engine/remote/protocol.h"

#include <fmt/core.h>

#include <algorithm>

namespace weedscope::remote {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largestFile = 1024 * mebibyte;

std::string tritonConfig(const std::string& name, const Graph& graph)
{
    return fmt::format(R"(name: "{}"
backend: "onnxruntime"
max_batch_size: {}
input [
  {{
    name: "{}"
    data_type: TYPE_UINT8
    dims: [ {}, {}, {} ]
  }}
]
output [
  {{
    name: "{}"
    data_type: TYPE_INT32
    dims: [ {} ]
    label_filename: "labels.txt"
  }}
]
dynamic_batching {{ }}
)",
                       name, Limits().batch, inputName, graph.input.height, graph.input.width, graph.input.channels,
                       outputName, graph.scoreCount());
}

// A line is a class, so a name must not break into two.
std::string labelLines(const std::vector<std::string>& classes)
{
    std::string lines;
    for (std::string name : classes) {
        std::ranges::replace_if(name, [](unsigned char letter) { return letter < ' '; }, ' ');
        lines += name + '\n';
    }
    return lines;
}

// Lower-case letters, digits and dashes, from a letter on, and short enough for the suffixes that KServe adds.
std::string kubernetesName(const std::string& name)
{
    std::string label = caseFolded(name);
    std::ranges::replace_if(label, [](char letter) { return letter == '.' || letter == '_'; }, '-');
    label = (label[0] >= 'a' ? label : "model-" + label).substr(0, 40);
    return label.erase(label.find_last_not_of('-') + 1);
}

std::string manifest(const std::string& name, const std::string& hash)
{
    return fmt::format(R"(apiVersion: serving.kserve.io/v1beta1
kind: InferenceService
metadata:
  name: "{}"
  annotations:
    weedscope/model-hash: "{}"
spec:
  predictor:
    minReplicas: 1
    maxReplicas: 4
    model:
      modelFormat:
        name: triton
      protocolVersion: v2
      # Copy the folder "models" to a volume claim of this name, or put its s3:// or gs:// address here.
      storageUri: "pvc://weedscope/models"
)",
                       kubernetesName(name), hash);
}

} // namespace

std::vector<fs::path> exportForTriton(const ModelFile& model, const fs::path& folder)
{
    const std::string name = plainName(model.name());
    const fs::path home = folder / "models" / name;
    const std::vector<std::pair<fs::path, std::string>> files = {
        {home / "1/model.onnx", servedBytes(model)},
        {home / "labels.txt", labelLines(model.model.classes)},
        {home / "config.pbtxt", tritonConfig(name, model.model.graph)},
        {folder / (name + ".kserve.yaml"), manifest(name, model.hash)}};
    std::error_code failure;
    for (const auto& [file, bytes] : files)
        if (fs::exists(fs::symlink_status(file, failure)) && readFile(file, largestFile) != bytes)
            throw FileError(file, "this is there already with other contents; remove it, or choose another folder");
    std::vector<fs::path> written;
    for (const auto& [file, bytes] : files) {
        fs::create_directories(file.parent_path(), failure);
        if (failure)
            throw FileError(file.parent_path(), "the folder cannot be made: " + failure.message());
        if (!isThere(file))
            replaceFile(file, bytes);
        written.push_back(file);
    }
    return written;
}

} // namespace weedscope::remote
