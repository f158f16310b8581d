#include "engine/power/meter.h"

#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/power/sampling_meter.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace weedscope {
namespace {

using Covers = Sensor::Covers;
using Hardware = Device::Hardware;

// Best first: the nearer a sensor is to the device, the less else it sees.
std::vector<Sensor> findSensors(const std::filesystem::path& sysfs, bool withNvml)
{
    std::vector<Sensor> sensors;
    for (const std::vector<Sensor>& kind :
         {raplSensors(sysfs), withNvml ? nvmlSensors() : std::vector<Sensor>(), amdgpuSensors(sysfs),
          ina3221Sensors(sysfs), ina2xxSensors(sysfs), batterySensors(sysfs)})
        sensors.insert(sensors.end(), kind.begin(), kind.end());
    return sensors;
}

// Drivers differ in letter case and in how many zeros the domain has.
std::string pciKey(const std::string& address)
{
    return caseFolded(address.substr(std::min(address.find_first_not_of("0:"), address.size())));
}

// The sensor on this very GPU: the one at its address or, where an address is unknown, its maker's only one.
const Sensor* ownSensor(const std::vector<Sensor>& sensors, const Device& device)
{
    if (device.hardware != Hardware::Card && device.hardware != Hardware::IntegratedGpu)
        return nullptr;
    const std::string description = caseFolded(device.name + ' ' + device.driver);
    const auto describes = [&](const std::string& word) { return description.find(word) != std::string::npos; };
    const Covers kind = device.hardware == Hardware::Card ? Covers::Card : Covers::IntegratedGpu;
    std::vector<const Sensor*> candidates;
    for (const Sensor& sensor : sensors) {
        if (!device.pciAddress.empty() && !sensor.pciAddress.empty() &&
            pciKey(device.pciAddress) == pciKey(sensor.pciAddress))
            return &sensor;
        if (sensor.covers == kind && std::ranges::any_of(sensor.makerWords, describes))
            candidates.push_back(&sensor);
    }
    const bool isTheOnlyOne =
        candidates.size() == 1 && (device.pciAddress.empty() || candidates[0]->pciAddress.empty());
    return isTheOnlyOne ? candidates[0] : nullptr;
}

Sensor bestSensor(const std::vector<Sensor>& sensors, const Device& device, const Sensor* own)
{
    if (device.timeOrigin == Origin::Simulated)
        return {{{}, "No meter", {}, "a simulated device draws none that could be measured"}};
    std::string obstacle;
    std::vector<std::string> others;
    for (const Sensor& sensor : sensors) {
        const bool covers = &sensor == own ||
                            (sensor.covers == Covers::Everything && device.hardware != Hardware::Elsewhere) ||
                            (sensor.covers == Covers::Processor &&
                             (device.hardware == Hardware::Processor || device.hardware == Hardware::IntegratedGpu));
        if (covers && sensor.listing.reason.empty())
            return sensor;
        if (covers && obstacle.empty())
            obstacle = sensor.listing.reason;
        // These might be on the device, for all that can be told.
        const bool isUnplaced =
            sensor.covers == Covers::Nothing ||
            (sensor.covers == Covers::Card && device.hardware == Hardware::Card && !own && device.pciAddress.empty());
        if (isUnplaced && sensor.listing.reason.empty())
            others.push_back(sensor.listing.id);
    }
    if (obstacle.empty() && !others.empty())
        obstacle = fmt::format("no sensor is known to cover this device; choose the one that does among {}",
                               fmt::join(others, ", "));
    const std::string reason = obstacle.empty() ? "no power sensor covers this device; " : obstacle + ", or ";
    return {{{}, "No meter", {}, reason + wallMeterRemedy}};
}

Sensor namedSensor(const std::vector<Sensor>& sensors, const std::string& id)
{
    std::vector<std::string> ids;
    for (const Sensor& sensor : sensors) {
        const MeterListing& listing = sensor.listing;
        if (listing.id == id && listing.reason.empty())
            return sensor;
        // A kind that is missing is listed without a number.
        if (!listing.reason.empty() &&
            (listing.id == id || (sensor.covers == Covers::Nothing && id.starts_with(listing.id + ':'))))
            throw Error(fmt::format("the meter {} is unavailable: {}", id, listing.reason));
        ids.push_back(listing.id);
    }
    throw Error(fmt::format("there is no meter \"{}\"; the meters are {}", id, fmt::join(ids, ", ")));
}

} // namespace

std::filesystem::path sysfsRoot()
{
    const char* folder = std::getenv("WEEDSCOPE_SYSFS");
    return folder && *folder ? folder : "/sys";
}

std::vector<MeterListing> listMeters(const std::filesystem::path& sysfs)
{
    std::vector<MeterListing> listings;
    std::ranges::transform(findSensors(sysfs, true), std::back_inserter(listings), &Sensor::listing);
    return listings;
}

std::unique_ptr<Meter> openMeter(const Device& device, const std::string& id, const std::filesystem::path& sysfs)
{
    // Starting NVML wakes a laptop's sleeping card, whose draw would be blamed on the processor.
    const bool isCard = device.hardware == Hardware::Card;
    std::vector<Sensor> sensors = findSensors(sysfs, isCard);
    const auto isNamed = [&](const Sensor& sensor) { return sensor.listing.id == id; };
    if (!isCard && !id.empty() && std::ranges::none_of(sensors, isNamed))
        sensors = findSensors(sysfs, true);
    const Sensor* own = ownSensor(sensors, device);
    // A named sensor may be on a board's supply, but can never be on a simulation's.
    const bool isChosen = !id.empty() && device.timeOrigin != Origin::Simulated;
    Sensor sensor = isChosen ? namedSensor(sensors, id) : bestSensor(sensors, device, own);

    Vitals vitals;
    if (device.hardware == Hardware::Processor)
        vitals = processorVitals(sysfs);
    else if (own || sensor.vitals.clockMhz)
        vitals = own ? own->vitals : sensor.vitals;
    else if (device.hardware == Hardware::IntegratedGpu)
        vitals.celsius = processorVitals(sysfs).celsius;
    return std::make_unique<SamplingMeter>(std::move(sensor), std::move(vitals));
}

} // namespace weedscope
