#pragma once

#include "engine/engines/engine.h"
#include "engine/model/model.h"
#include "engine/remote/protocol.h"

#include <functional>
#include <mutex>

namespace weedscope::remote {

using EngineOpener = std::function<std::unique_ptr<Engine>(const ModelFile&)>;

/// A server's own model, and those that were uploaded, which stay in memory. Any thread may call it.
class ModelShelf {
public:
    struct Served {
        ModelFile file;
        std::unique_ptr<Engine> engine = {};
        std::uint64_t lastUse = 0;
    };
    using Entry = std::shared_ptr<Served>;

    ModelShelf(ModelFile own, EngineOpener open, const Limits& limits);

    [[nodiscard]] const Device& device() const { return m_device; }
    [[nodiscard]] std::vector<Entry> all() const;
    /// Throws Refusal.
    Entry find(std::string_view name);
    /// When the shelf is full, the upload that was used longest ago goes. Throws Refusal.
    void upload(const std::string& name, std::string_view onnx);

    /// Lends the model's engine.
    void run(const Entry& model, const std::function<void(Engine&)>& work);

private:
    /// An FPGA holds one model at a time, so its models take turns.
    [[nodiscard]] bool takesTurns() const { return m_device.hardware == Device::Hardware::Fpga; }
    void load(const Entry& model);

    EngineOpener m_open;
    Limits m_limits;
    Device m_device;
    mutable std::mutex m_mutex;
    /// The server's own is the first.
    std::vector<Entry> m_models;
    std::uint64_t m_uses = 0;
    std::mutex m_loading;
    Entry m_loaded;
};

} // namespace weedscope::remote
