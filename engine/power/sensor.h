#pragma once

#include "engine/power/meter.h"

#include <cstdint>

namespace weedscope {

/// Reads one quantity as it is now.
using Probe = std::function<std::optional<double>()>;

struct EnergyCounter {
    Probe joules;
    /// Where it wraps to zero, if that is known.
    std::optional<double> rangeJoules = {};
};

/// How fast and how hot a device runs. Either may be empty.
struct Vitals {
    Probe clockMhz = {};
    Probe celsius = {};
};

/// A source of watts, or the reason why a kind of them is missing.
struct Sensor {
    /// Whose power it is known to include. The processor's includes its integrated GPU's.
    enum class Covers : std::uint8_t { Nothing, Processor, IntegratedGpu, Card, Everything };

    MeterListing listing;
    Covers covers = Covers::Nothing;
    /// Added up, and preferred to `watts`. They tick once in `listing.lagSeconds`, and the first must advance.
    std::vector<EnergyCounter> counters = {};
    Probe watts = {};
    /// For a sensor that holds only at times: why it does not now, or nothing.
    std::function<std::string()> objection = {};

    // Of a GPU's own sensor.
    std::string pciAddress = {};
    /// In lower case. The name or the driver of its maker's devices has one of them.
    std::vector<std::string> makerWords = {};
    Vitals vitals = {};
};

/// Works wherever there is no sensor.
inline const char* const wallMeterRemedy = "type in a wall meter's watts, or import its log of a bench of 4 s or more";

// Each gives at least one Sensor: where there is none of its kind, one that has only an id, a name and the reason.
std::vector<Sensor> raplSensors(const std::filesystem::path& sysfs);
std::vector<Sensor> nvmlSensors();
std::vector<Sensor> amdgpuSensors(const std::filesystem::path& sysfs);
std::vector<Sensor> ina3221Sensors(const std::filesystem::path& sysfs);
std::vector<Sensor> ina2xxSensors(const std::filesystem::path& sysfs);
std::vector<Sensor> batterySensors(const std::filesystem::path& sysfs);

Vitals processorVitals(const std::filesystem::path& sysfs);

} // namespace weedscope
