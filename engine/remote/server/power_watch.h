#pragma once

#include "engine/power/meter.h"

#include <mutex>
#include <thread>

namespace weedscope::remote {

/// Reads the server's sensors from one request until another. One watch runs at a time, since the watts of two
/// benches at once would be neither's.
class PowerWatch {
public:
    explicit PowerWatch(std::unique_ptr<Meter> meter) : m_meter(std::move(meter)) {}

    [[nodiscard]] MeterListing listing() const { return m_meter->listing(); }
    /// Ends any other watch, and returns this one's id.
    std::string start();
    /// Throws Refusal if that watch is not the present one.
    Sampled finish(std::string_view id);

private:
    std::unique_ptr<Meter> m_meter;
    std::mutex m_mutex;
    std::string m_id;
    Sampled m_sampled;
    /// Last, so that it ends before the rest goes.
    std::jthread m_thread;
};

} // namespace weedscope::remote
