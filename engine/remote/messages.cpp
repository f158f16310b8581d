#include "engine/remote/messages.h"

#include "engine/remote/protocol.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <charconv>

namespace weedscope::remote {
namespace {

static_assert(std::endian::native == std::endian::little, "binary tensors are copied as they are");

using Event = Json::parse_event_t;

constexpr int deepestJson = 16;
constexpr int mostValuesBesideData = 1024;

[[noreturn]] void refuse(const std::string& reason)
{
    throw Refusal(BadRequest, reason);
}

Json parsed(std::string_view text, const Json::parser_callback_t& keeps)
try {
    return Json::parse(text, [&](int depth, Event event, Json& value) {
        if (depth > deepestJson)
            refuse(fmt::format("the JSON is nested more deeply than the limit of {}", deepestJson));
        return !keeps || keeps(depth, event, value);
    });
} catch (const Json::exception&) {
    refuse("the body is not valid JSON");
}

// Null for what is missing.
const Json& member(const Json& object, const char* key)
{
    static const Json none;
    const auto found = object.find(key);
    return found == object.end() ? none : *found;
}

const Json& parameter(const Json& object, const char* key)
{
    return member(member(object, "parameters"), key);
}

// Takes the input's data out as it is parsed, since each pixel would take 16 bytes as a JSON value.
class DataSieve {
public:
    DataSieve(std::vector<std::uint8_t>& pixels, std::vector<std::size_t>& lengths)
        : m_pixels(pixels)
        , m_lengths(lengths)
    {
    }

    bool keeps(int depth, Event event, const Json& value)
    {
        // Depths: 0 the request, 1 its members, 2 an input, 3 that one's members.
        if (event == Event::key && depth <= 3) {
            m_inInputs = depth == 1 ? value == "inputs" : m_inInputs;
            m_inData = m_inInputs && depth == 3 && value == "data";
        } else if (m_inData && (depth > 3 || event == Event::array_start || event == Event::array_end)) {
            take(event, value);
            m_inData = !m_counts.empty();
            return event == Event::array_start || depth == 3;
        } else {
            m_inData = false;
        }
        if (++m_others > mostValuesBesideData)
            refuse(fmt::format("the JSON has more than the limit of {} parts beside the data", mostValuesBesideData));
        return true;
    }

private:
    void take(Event event, const Json& value)
    {
        if (event == Event::array_end) {
            std::size_t& length = m_lengths[m_counts.size() - 1];
            if (m_counts.back() == 0 || (length != 0 && length != m_counts.back()))
                refuse("the lists in 'data' are empty or of unequal lengths");
            length = m_counts.back();
            m_counts.pop_back();
            return;
        }
        if (!m_counts.empty())
            ++m_counts.back();
        if (event == Event::array_start) {
            m_counts.push_back(0);
            m_lengths.resize(std::max(m_lengths.size(), m_counts.size()));
        } else if (event == Event::value && value.is_number_unsigned() && value.get<std::uint64_t>() <= 255) {
            m_pixels.push_back(value.get<std::uint8_t>());
        } else {
            refuse("'data' must hold whole numbers from 0 to 255");
        }
    }

    std::vector<std::uint8_t>& m_pixels;
    std::vector<std::size_t>& m_lengths;
    std::vector<std::size_t> m_counts;
    bool m_inInputs = false;
    bool m_inData = false;
    int m_others = 0;
};

void appendValues(const Json& data, std::vector<std::int32_t>& values)
{
    if (data.is_array()) {
        for (const Json& each : data)
            appendValues(each, values);
    } else if (data.is_number_integer() && data.get<double>() == data.get<std::int32_t>()) {
        values.push_back(data.get<std::int32_t>());
    } else {
        throw Error("an output's data is not 32-bit integers");
    }
}

} // namespace

Body Body::split(std::string_view bytes, const std::string& jsonLength)
{
    if (jsonLength.empty())
        return {bytes};
    std::size_t length = 0;
    const char* const last = jsonLength.data() + jsonLength.size();
    const auto [end, failure] = std::from_chars(jsonLength.data(), last, length);
    if (failure != std::errc() || end != last || length > bytes.size())
        refuse(fmt::format("{} must be a number, and at most the body's {} bytes", jsonLengthHeader, bytes.size()));
    return {bytes.substr(0, length), bytes.substr(length)};
}

std::string textOf(const Json& value)
{
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string errorJson(const std::string& message)
{
    return textOf({{"error", message}});
}

Json jsonOf(std::string_view text)
{
    return parsed(text, {});
}

std::string requestJson(Shape input, std::span<const std::uint8_t> pixels, bool binary, const std::string& modelHash)
{
    const std::string data = binary ? fmt::format(R"("parameters":{{"binary_data_size":{}}})", pixels.size())
                                    : fmt::format(R"("data":[{}])", fmt::join(pixels, ","));
    const std::string hash = modelHash.empty() ? "" : fmt::format(R"(,"{}":"{}")", hashParameter, modelHash);
    return fmt::format(R"({{"parameters":{{"binary_data_output":{}{}}},)"
                       R"("inputs":[{{"name":"{}","datatype":"UINT8","shape":[{},{},{},{}],{}}}]}})",
                       binary, hash, inputName, pixels.size() / input.size(), input.height, input.width, input.channels,
                       data);
}

InferRequest::InferRequest(Body body, Shape input, const std::string& modelHash, std::size_t largestBatch)
    : m_binary(body.tensors)
{
    // Our own client's request is known by its text, since parsing it would be a fifth of a round trip's cost.
    m_batch = m_binary.size() / input.size();
    m_binaryAnswer = m_batch > 0 && m_batch <= largestBatch && m_binary.size() % input.size() == 0 &&
                     body.json == requestJson(input, pixels(), true, modelHash);
    if (m_binaryAnswer)
        return;

    DataSieve sieve(m_listed, m_listLengths);
    const Json request =
        parsed(body.json, [&](int depth, Event event, const Json& value) { return sieve.keeps(depth, event, value); });
    if (const Json& hash = parameter(request, hashParameter); !hash.is_null() && hash != modelHash)
        throw Refusal(Conflict, "the model of this name is not the one that the request is meant for");
    const Json& inputs = member(request, "inputs");
    if (!inputs.is_array() || inputs.size() != 1 || member(inputs[0], "name") != inputName)
        refuse(fmt::format("'inputs' must be a list of one tensor, named '{}'", inputName));
    readInput(inputs[0], input, largestBatch);
    readOutputs(request);
    if (const Json& id = member(request, "id"); id.is_string())
        m_id = id.get<std::string>();
    else if (!id.is_null())
        refuse("'id' must be a string");
}

void InferRequest::readInput(const Json& tensor, Shape input, std::size_t largestBatch)
{
    if (member(tensor, "datatype") != "UINT8")
        refuse("the input's datatype must be UINT8");
    const Json& shape = member(tensor, "shape");
    if (!shape.is_array() || shape.empty() || !shape[0].is_number_unsigned() || shape[0] == 0 ||
        shape != Json{shape[0], input.height, input.width, input.channels})
        refuse(fmt::format("the input's shape must be [batch, {}, {}, {}]", input.height, input.width, input.channels));
    if (shape[0].get<std::uint64_t>() > largestBatch)
        refuse(fmt::format("the batch is larger than the limit of {}", largestBatch));
    m_batch = shape[0].get<std::size_t>();

    const std::uint64_t size = std::uint64_t{m_batch} * input.size();
    if (const Json& binarySize = parameter(tensor, "binary_data_size"); !binarySize.is_null()) {
        if (tensor.contains("data") || binarySize != size || m_binary.size() != size)
            refuse(fmt::format("this shape needs no 'data', and a binary_data_size of {} with as many bytes after the "
                               "JSON; {} are there",
                               size, m_binary.size()));
    } else if (!m_binary.empty()) {
        refuse("bytes follow the JSON, but the input has no binary_data_size");
    } else if (m_listed.size() != size) {
        refuse(fmt::format("this shape needs {} values in 'data'; {} are there", size, m_listed.size()));
    } else if (m_listLengths.size() > 2 && shape != Json(m_listLengths)) {
        refuse("'data' is not nested as the shape says");
    }
}

void InferRequest::readOutputs(const Json& request)
{
    m_binaryAnswer = parameter(request, "binary_data_output") == true;
    const Json& outputs = member(request, "outputs");
    if (!outputs.is_null() && !outputs.is_array())
        refuse("'outputs' must be a list");
    for (const Json& output : outputs) {
        if (member(output, "name") != outputName)
            refuse(fmt::format("the only output is '{}'", outputName));
        if (!parameter(output, "classification").is_null())
            refuse("this server has no classification extension");
        if (const Json& binary = parameter(output, "binary_data"); binary.is_boolean())
            m_binaryAnswer = binary == true;
    }
}

std::span<const std::uint8_t> InferRequest::pixels() const
{
    if (m_binary.empty())
        return m_listed;
    return {reinterpret_cast<const std::uint8_t*>(m_binary.data()), m_binary.size()};
}

Message InferRequest::answer(const std::string& model, const std::vector<std::string>& names,
                             const Tensors& tensors) const
{
    std::string text = fmt::format(R"({{"model_name":{},"model_version":"1",{}"outputs":[)", textOf(model),
                                   m_id ? R"("id":)" + textOf(*m_id) + ',' : "");
    for (std::size_t i = 0; i < tensors.size(); ++i) {
        const std::span values(tensors[i]);
        text +=
            fmt::format(R"({}{{"name":{},"datatype":"INT32","shape":[{},{}],{}}})", i > 0 ? "," : "", textOf(names[i]),
                        m_batch, values.size() / m_batch,
                        m_binaryAnswer ? fmt::format(R"("parameters":{{"binary_data_size":{}}})", values.size_bytes())
                                       : fmt::format(R"("data":[{}])", fmt::join(values, ",")));
    }
    Message message{std::move(text) + "]}"};
    if (m_binaryAnswer) {
        message.jsonLength = message.bytes.size();
        for (const std::span<const std::int32_t> values : tensors)
            message.bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    }
    return message;
}

Tensors outputsOf(Body body)
{
    const Json answer = jsonOf(body.json);
    Tensors tensors;
    for (const Json& output : member(answer, "outputs")) {
        if (member(output, "datatype") != "INT32")
            throw Error("an output's datatype is not INT32");
        std::vector<std::int32_t>& values = tensors.emplace_back();
        const Json& size = parameter(output, "binary_data_size");
        if (size.is_null()) {
            appendValues(member(output, "data"), values);
            continue;
        }
        if (!size.is_number_unsigned() || size.get<std::uint64_t>() > body.tensors.size() ||
            size.get<std::size_t>() % sizeof(std::int32_t) != 0)
            throw Error("an output's binary_data_size does not fit the body");
        values.resize(size.get<std::size_t>() / sizeof(std::int32_t));
        body.tensors.remove_prefix(body.tensors.copy(reinterpret_cast<char*>(values.data()), size.get<std::size_t>()));
    }
    return tensors;
}

} // namespace weedscope::remote
