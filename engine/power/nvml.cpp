#include "engine/power/sensor.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>

namespace weedscope {
namespace {

// From nvml.h, so that building needs nothing of NVIDIA's.
using Card = struct NvmlDevice*;
constexpr int success = 0;
constexpr int functionNotFound = 13;
constexpr int graphicsClock = 0;
constexpr int dieTemperature = 0;

struct PciInfo {
    std::array<char, 16> legacyBusId;
    unsigned domain;
    unsigned bus;
    unsigned device;
    unsigned deviceId;
    unsigned subsystemId;
    std::array<char, 32> busId;
};

/// NVML, started for as long as this lasts. It is never unloaded, since the OpenCL driver may share it.
class Nvml {
public:
    Nvml() = default;
    Nvml(const Nvml&) = delete;
    Nvml& operator=(const Nvml&) = delete;
    ~Nvml()
    {
        if (m_status == success)
            call("nvmlShutdown");
    }

    /// The arguments' types are the prototype, so they must be exactly those of nvml.h.
    template <typename... Arguments>
    int call(const char* name, Arguments... arguments) const // NOLINT(modernize-use-nodiscard)
    {
        const auto function = reinterpret_cast<int (*)(Arguments...)>(m_library ? dlsym(m_library, name) : nullptr);
        return function ? function(arguments...) : functionNotFound;
    }

    [[nodiscard]] std::string failure() const
    {
        if (!m_library)
            return "NVIDIA's libnvidia-ml.so.1 is not installed; it comes with the driver of an NVIDIA card";
        if (m_status != success)
            return fmt::format("NVML does not start (error {}); see whether `nvidia-smi` works", m_status);
        return {};
    }

private:
    void* m_library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    int m_status = call("nvmlInit_v2");
};

template <typename Value, typename... Arguments>
Probe probe(const std::shared_ptr<Nvml>& nvml, const char* function, double unit, Arguments... arguments)
{
    return [=]() -> std::optional<double> {
        Value value = 0;
        if (nvml->call(function, arguments..., &value) != success)
            return std::nullopt;
        return static_cast<double>(value) * unit;
    };
}

Sensor sensorOf(const std::shared_ptr<Nvml>& nvml, unsigned index)
{
    Sensor sensor{{fmt::format("nvml:{}", index), "NVML", "board", {}}, Sensor::Covers::Card};
    sensor.makerWords = {"nvidia", "geforce", "quadro", "tesla", "cuda"};
    Card card = nullptr;
    if (const int status = nvml->call("nvmlDeviceGetHandleByIndex_v2", index, &card); status != success) {
        sensor.listing.reason =
            fmt::format("NVML cannot reach the card (error {}); see whether `nvidia-smi` works", status);
        return sensor;
    }
    if (std::array<char, 96> name{};
        nvml->call("nvmlDeviceGetName", card, name.data(), static_cast<unsigned>(name.size() - 1)) == success)
        sensor.listing.name = fmt::format("NVML ({})", name.data());
    if (PciInfo pci{}; nvml->call("nvmlDeviceGetPciInfo_v3", card, &pci) == success)
        sensor.pciAddress = fmt::format("{:04x}:{:02x}:{:02x}.0", pci.domain, pci.bus, pci.device);
    sensor.vitals = {probe<unsigned>(nvml, "nvmlDeviceGetClockInfo", 1, card, graphicsClock),
                     probe<unsigned>(nvml, "nvmlDeviceGetTemperature", 1, card, dieTemperature)};

    const Probe joules = probe<unsigned long long>(nvml, "nvmlDeviceGetTotalEnergyConsumption", 1e-3, card);
    const Probe watts = probe<unsigned>(nvml, "nvmlDeviceGetPowerUsage", 1e-3, card);
    if (joules() > 0) {
        sensor.counters = {{joules}};
        sensor.listing.lagSeconds = 0.1;
    } else if (watts() > 0) {
        sensor.watts = watts;
        // From Ampere on, this is the mean of the last second.
        sensor.listing.lagSeconds = 1;
    } else {
        sensor.listing.reason = "this NVIDIA card does not report its power";
    }
    return sensor;
}

} // namespace

std::vector<Sensor> nvmlSensors()
{
    const auto nvml = std::make_shared<Nvml>();
    if (const std::string failure = nvml->failure(); !failure.empty())
        return {{{"nvml", "NVML", "board", failure}}};
    unsigned count = 0;
    if (nvml->call("nvmlDeviceGetCount_v2", &count) != success || count == 0)
        return {{{"nvml", "NVML", "board", "NVML finds no NVIDIA card"}}};
    std::vector<Sensor> sensors;
    sensors.reserve(count);
    for (unsigned index = 0; index < count; ++index)
        sensors.push_back(sensorOf(nvml, index));
    return sensors;
}

} // namespace weedscope
