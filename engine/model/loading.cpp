#include "engine/model/loading.h"

#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/model/float_network.h"
#include "engine/model/onnx_reader.h"
#include "engine/model/onnx_schema.h"
#include "engine/model/qonnx.h"

namespace weedscope {
namespace {

constexpr std::size_t modelFileLimit = 1024 * mebibyte;

bool isOurs(const onnx::ModelProto& proto)
{
    return std::ranges::count(proto.opset_import(), onnx_schema::domain, &onnx::OperatorSetIdProto::domain) > 0;
}

} // namespace

ModelFile loadModel(const std::filesystem::path& file)
{
    return loadModel(file, "");
}

ModelFile loadModel(const std::filesystem::path& file, const std::string& normalisation)
{
    return modelFromBytes(file, readFile(file, modelFileLimit), normalisation);
}

ModelFile modelFromBytes(const std::filesystem::path& file, std::string bytes, const std::string& normalisation)
{
    ModelFile loaded{std::filesystem::absolute(file), {}, {}};
    try {
        onnx::ModelProto proto = parseOnnx(bytes);
        loaded.hash = contentHash(bytes);
        // A large float network is in memory often enough without them.
        std::string().swap(bytes);
        if (isOurs(proto)) {
            if (!normalisation.empty())
                throw Error("this model scales its own pixels; a normalisation is for networks from elsewhere");
            loaded.model = readOwnModel(proto);
        } else if (isQonnx(proto)) {
            loaded.model = readQonnxModel(proto, normalisation);
            loaded.hash = contentHash(toOnnx(loaded.model));
        } else {
            loaded.model = readFloatModel(proto, normalisation);
        }
        return loaded;
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
}

NormalisationNeed normalisationNeedOf(const std::filesystem::path& file)
try {
    const onnx::ModelProto proto = parseOnnx(readFile(file, modelFileLimit));
    if (isOurs(proto))
        return NormalisationNeed::None;
    Model unused;
    return isQonnx(proto) || readPictureInput(proto, "", unused).normalisation ? NormalisationNeed::Optional
                                                                               : NormalisationNeed::Required;
} catch (const Error&) {
    return NormalisationNeed::None;
}

std::string servedBytes(const ModelFile& file)
{
    requireIntegerModel(file, "served");
    if (std::string bytes = readFile(file.path, modelFileLimit); contentHash(bytes) == file.hash)
        return bytes;
    if (std::string converted = toOnnx(file.model); contentHash(converted) == file.hash)
        return converted;
    throw FileError(file.path, "the model has changed since it was opened");
}

} // namespace weedscope
