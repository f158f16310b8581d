#include "engine/remote/client/served_model.h"

#include "engine/bench/noise.h"
#include "engine/core/stopwatch.h"
#include "engine/cpu/cpu_engine.h"
#include "engine/model/loading.h"
#include "engine/remote/extension.h"
#include "engine/remote/protocol.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace weedscope::remote {
namespace {

constexpr int probePictures = 4;
constexpr std::size_t jsonAllowance = 1024;
// To take in a model, a server may have to compile kernels.
constexpr std::chrono::seconds loadingTime(60);

bool fits(const Json& tensors, const char* name, const char* type, const std::vector<int>& shape)
{
    // KServe's Python server lists none unless the model's author does.
    if (tensors.empty())
        return true;
    const std::vector<int> found = tensors.at(0).at("shape");
    return tensors.size() == 1 && tensors[0].at("name") == name && tensors[0].at("datatype") == type &&
           std::ranges::equal(found, shape, [](int theirs, int ours) { return theirs == -1 || theirs == ours; });
}

} // namespace

ServedModel::ServedModel(Link& link, const ModelFile& file)
    : m_link(link)
    , m_file(file)
    , m_greeting(greet(link))
    , m_name(link.address().model.empty() ? plainName(file.name()) : link.address().model)
{
    const std::vector<std::uint8_t> picture = noisePictures(graph().input, 1);
    if (m_greeting.isOurs) {
        findByHash();
        // The first picture may wake a device.
        std::ignore = scoresOf(picture);
    } else {
        checkShapes();
        checkScores();
    }
    const Stopwatch watch;
    std::ignore = scoresOf(picture);
    m_msPerPicture = watch.elapsedMs();
}

void ServedModel::findByHash()
{
    const bool isNamed = !m_link.address().model.empty();
    for (const auto& [name, hash] : m_greeting.hashes) {
        if (hash == m_file.hash && (!isNamed || name == m_name)) {
            m_name = name;
            return;
        }
    }
    const bool isTaken = m_greeting.hashes.contains(m_name);
    if (isTaken && isNamed)
        throw Error(fmt::format("its model '{}' is not the same as {}", m_name, m_file.path.string()));
    if (!m_greeting.takesModels)
        throw Error(fmt::format("it does not hold the same model as {}; start it with that file as its --model, or "
                                "with a --token-file so that the model can be uploaded",
                                m_file.path.string()));
    if (isTaken)
        m_name = m_name.substr(0, 80) + '-' + m_file.hash.substr(0, 8);
    upload();
}

void ServedModel::upload()
{
    const std::string bytes = servedBytes(m_file);
    if (bytes.size() > m_greeting.largestBody)
        throw FileError(m_file.path,
                        fmt::format("it is larger than the server's limit of {} bytes", m_greeting.largestBody));
    m_link.call({"PUT", "/v2/weedscope/models/" + m_name, {{}, bytes}, loadingTime});
}

void ServedModel::checkShapes()
try {
    const Json metadata = m_link.json({.path = path()});
    const Shape input = graph().input;
    if (!fits(metadata.value("inputs", Json()), inputName, "UINT8", {-1, input.height, input.width, input.channels}) ||
        !fits(metadata.value("outputs", Json()), outputName, "INT32", {-1, graph().scoreCount()}))
        throw Error(fmt::format("its model '{}' has other inputs or outputs than {}", m_name, m_file.path.string()));
} catch (const Json::exception&) {
    throw Error(fmt::format("its description of the model '{}' cannot be read", m_name));
} catch (const Refusal& refusal) {
    // It may still be loading the model.
    if (refusal.status == NotFound || refusal.status == BadRequest)
        throw Unreachable(
            fmt::format("it has no model '{}'; to name another, end the address with /v2/models/NAME", m_name));
    throw;
}

void ServedModel::checkScores()
{
    const std::vector<std::uint8_t> pixels =
        noisePictures(graph().input, std::min(probePictures, static_cast<int>(largestBatch())));
    std::vector<std::int32_t> scores;
    // Tried, since KServe takes binary tensors without listing the extension.
    try {
        scores = scoresOf(pixels);
    } catch (const Refusal&) {
        m_binary = false;
    } catch (const Dropped&) {
        m_binary = false;
    }
    if (!m_binary)
        scores = scoresOf(pixels);
    if (scores != weedscope::scoresOf(*makeCpuEngine(graph()), graph(), pixels))
        throw Error(
            fmt::format("its model '{}' is not the same as {}: their scores differ", m_name, m_file.path.string()));
}

std::size_t ServedModel::largestBatch() const
{
    const std::size_t bytesEach = graph().input.size() * (m_binary ? 1 : sizeof "255");
    const std::size_t room = m_greeting.largestBody - std::min(m_greeting.largestBody, jsonAllowance);
    return std::max<std::size_t>(1, std::min(m_greeting.largestBatch, room / bytesEach));
}

Reply ServedModel::ask(const char* action, std::span<const std::uint8_t> pixels, std::chrono::milliseconds work) const
{
    const std::string json = requestJson(graph().input, pixels, m_binary, m_greeting.isOurs ? m_file.hash : "");
    const std::string_view tensor(reinterpret_cast<const char*>(pixels.data()), m_binary ? pixels.size() : 0);
    return m_link.call({"POST", path() + action, {json, tensor}, work});
}

std::vector<std::int32_t> ServedModel::scoresOf(std::span<const std::uint8_t> pixels,
                                                std::chrono::milliseconds work) const
{
    const Reply reply = ask("/infer", pixels, work);
    const Body body = reply.body();
    std::vector<std::int32_t> scores(pixels.size() / graph().input.size() * graph().scoreCount());
    // Our server has checked the hash, so its JSON can tell nothing new.
    if (m_greeting.isOurs && body.tensors.size() == std::span(scores).size_bytes()) {
        body.tensors.copy(reinterpret_cast<char*>(scores.data()), body.tensors.size());
        return scores;
    }
    Tensors outputs = outputsOf(body);
    if (outputs.size() != 1 || outputs[0].size() != scores.size())
        throw Error("its answer does not have a score for each picture and class");
    return std::move(outputs[0]);
}

void ServedModel::classify(std::span<const std::uint8_t> pixels, std::span<std::int32_t> scores,
                           std::chrono::milliseconds work) const
{
    std::ranges::copy(scoresOf(pixels, work), scores.begin());
}

Profile ServedModel::profile(std::span<const std::uint8_t> pixels, std::chrono::milliseconds work) const
try {
    if (!m_greeting.isOurs)
        return {.layerMs = {}, .scores = scoresOf(pixels, work)};
    const Json answer = jsonOf(ask("/profile", pixels, work).bytes);
    if (answer.at("time_origin") != nameOf(m_greeting.device.timeOrigin))
        throw Error("it has come to serve another device");
    Profile profile = profileFrom(answer);
    if (profile.layerMs.size() != graph().layers.size())
        throw Error("its profile does not have a time for each layer");
    return profile;
} catch (const Json::exception&) {
    throw Error("its profile cannot be read");
}

Tensors ServedModel::trace(std::span<const std::uint8_t> picture, std::chrono::milliseconds work) const
{
    Tensors tensors(graph().layers.size() + 1);
    if (m_greeting.isOurs)
        tensors = outputsOf(ask("/trace", picture, work).body());
    else
        tensors.back() = scoresOf(picture, work);
    if (tensors.size() != graph().layers.size() + 1)
        throw Error("its trace does not have a tensor for each layer");
    return tensors;
}

} // namespace weedscope::remote
