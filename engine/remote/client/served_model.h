#pragma once

#include "engine/model/model.h"
#include "engine/remote/client/greeting.h"

namespace weedscope::remote {

/// Our model on one server, which was found to hold it. Any thread may call it, and all throw as Link does.
class ServedModel {
public:
    /// Finds the model there, or uploads it. Both arguments must outlive this.
    ServedModel(Link& link, const ModelFile& file);

    [[nodiscard]] const Greeting& greeting() const { return m_greeting; }
    /// Of one request.
    [[nodiscard]] std::size_t largestBatch() const;
    /// A first idea of its speed.
    [[nodiscard]] double msPerPicture() const { return m_msPerPicture; }

    /// `work` is how long the server may need.
    void classify(std::span<const std::uint8_t> pixels, std::span<std::int32_t> scores,
                  std::chrono::milliseconds work = {}) const;
    /// With no layers where the server is not ours.
    [[nodiscard]] Profile profile(std::span<const std::uint8_t> pixels, std::chrono::milliseconds work) const;
    /// With only the scores where the server is not ours.
    [[nodiscard]] Tensors trace(std::span<const std::uint8_t> picture, std::chrono::milliseconds work) const;

private:
    [[nodiscard]] const Graph& graph() const { return m_file.model.graph; }
    [[nodiscard]] std::string path() const { return "/v2/models/" + percentEncoded(m_name); }
    [[nodiscard]] Reply ask(const char* action, std::span<const std::uint8_t> pixels,
                            std::chrono::milliseconds work) const;
    [[nodiscard]] std::vector<std::int32_t> scoresOf(std::span<const std::uint8_t> pixels,
                                                     std::chrono::milliseconds work = {}) const;
    void findByHash();
    void upload();
    void checkShapes();
    void checkScores();

    Link& m_link;
    const ModelFile& m_file;
    Greeting m_greeting;
    std::string m_name;
    bool m_binary = true;
    double m_msPerPicture = 0;
};

} // namespace weedscope::remote
