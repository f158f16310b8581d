#pragma once

#include "engine/engines/engine.h"

#include <nlohmann/json_fwd.hpp>

// The bodies of inference requests and answers, as JSON or with binary tensors.
namespace weedscope::remote {

using Json = nlohmann::json;

/// JSON, and then the bytes of any binary tensors.
struct Body {
    std::string_view json;
    std::string_view tensors = {};

    /// `jsonLength` is that header's value, or empty. Throws Error.
    static Body split(std::string_view bytes, const std::string& jsonLength);
};

struct Message {
    std::string bytes;
    /// 0 where all is JSON.
    std::size_t jsonLength = 0;
};

/// Bytes that are not UTF-8 become U+FFFD.
std::string textOf(const Json& value);
std::string errorJson(const std::string& message);
/// Throws Error, also for JSON that is nested too deeply.
Json jsonOf(std::string_view text);

/// The JSON of a request. If it is binary, the pixels must follow it.
std::string requestJson(Shape input, std::span<const std::uint8_t> pixels, bool binary, const std::string& modelHash);

class InferRequest {
public:
    /// Binary pixels stay in the body. Throws Refusal.
    InferRequest(Body body, Shape input, const std::string& modelHash, std::size_t largestBatch);

    [[nodiscard]] std::span<const std::uint8_t> pixels() const;
    /// Each tensor has the batch as its first dimension.
    [[nodiscard]] Message answer(const std::string& model, const std::vector<std::string>& names,
                                 const Tensors& tensors) const;

private:
    void readInput(const Json& tensor, Shape input, std::size_t largestBatch);
    void readOutputs(const Json& request);

    std::string_view m_binary;
    std::vector<std::uint8_t> m_listed;
    /// Of the lists at each depth of the data.
    std::vector<std::size_t> m_listLengths;
    std::size_t m_batch = 0;
    std::optional<std::string> m_id;
    bool m_binaryAnswer = false;
};

/// The INT32 outputs of an answer, in its order. Throws Error.
Tensors outputsOf(Body body);

} // namespace weedscope::remote
