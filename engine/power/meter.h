#pragma once

#include "engine/engines/device.h"
#include "engine/power/reading.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

namespace weedscope {

struct MeterListing {
    /// Such as "rapl", "nvml:0" or "battery".
    std::string id;
    std::string name;
    /// What it measures: "chip", "board" or "system".
    std::string scope;
    /// Why it gives no watts here, and the remedy; empty when it does.
    std::string reason;
    /// How long after a change of load its readings show only the new one.
    double lagSeconds = 0;
};

/// The sensors during one piece of work.
struct Sampled {
    std::vector<Reading> readings;
    /// The mean over the whole time.
    std::optional<double> watts;
    /// Why there is none, and the remedy.
    std::string reason;
};

/// The power, clock and temperature sensors of one device.
class Meter {
public:
    Meter() = default;
    virtual ~Meter() = default;
    Meter(const Meter&) = delete;
    Meter& operator=(const Meter&) = delete;

    [[nodiscard]] virtual MeterListing listing() const = 0;

    /// Does the work on this thread, while another reads the sensors about ten times a second, and at its end.
    virtual Sampled during(const std::function<void()>& work) = 0;
};

/// /sys, or the folder that WEEDSCOPE_SYSFS names.
std::filesystem::path sysfsRoot();

/// Every power sensor of this machine, and each kind that it lacks, with the reason.
std::vector<MeterListing> listMeters(const std::filesystem::path& sysfs = sysfsRoot());

/// The meter of that id, or without one the best that covers the device. Where none does, the meter's listing has the
/// reason, and it still reads the clock and the temperature. Throws Error for an id that is unknown or unavailable.
std::unique_ptr<Meter> openMeter(const Device& device, const std::string& id = {},
                                 const std::filesystem::path& sysfs = sysfsRoot());

} // namespace weedscope
