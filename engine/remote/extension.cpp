#include "engine/remote/extension.h"

#include "engine/core/stopwatch.h"

#include <nlohmann/json.hpp>

namespace weedscope::remote {
namespace {

Json orNull(std::optional<double> value)
{
    return value ? Json(*value) : Json();
}

std::optional<double> numberAt(const Json& json, const char* key)
{
    return json.at(key).is_null() ? std::nullopt : std::optional(json.at(key).get<double>());
}

const char* powerOrigin(bool measured)
{
    return nameOf(measured ? Origin::Measured : Origin::Unavailable);
}

} // namespace

Json toJson(const Device& device)
{
    return {{"name", device.name},
            {"driver", device.driver},
            {"useful_batch", device.usefulBatch},
            {"time_origin", nameOf(device.timeOrigin)}};
}

Device deviceFrom(const Json& json)
{
    return {.name = json.at("name"),
            .driver = json.at("driver"),
            .usefulBatch = json.at("useful_batch"),
            .timeOrigin = originNamed(json.at("time_origin").get<std::string>())};
}

Json toJson(const MeterListing& meter)
{
    return {{"id", meter.id},         {"name", meter.name},
            {"scope", meter.scope},   {"lag_seconds", meter.lagSeconds},
            {"reason", meter.reason}, {"power_origin", powerOrigin(meter.reason.empty())}};
}

MeterListing meterFrom(const Json& json)
{
    // A bench waits for the lag.
    return {json.at("id"), json.at("name"), json.at("scope"), json.at("reason"),
            std::clamp(json.at("lag_seconds").get<double>(), 0.0, 60.0)};
}

Json toJson(const Sampled& sampled)
{
    const double now = unixSeconds();
    Json readings = Json::array();
    for (const Reading& reading : sampled.readings)
        readings.push_back({{"age_seconds", now - reading.time},
                            {"watts", orNull(reading.watts)},
                            {"clock_mhz", orNull(reading.clockMhz)},
                            {"celsius", orNull(reading.celsius)}});
    return {{"watts", orNull(sampled.watts)},
            {"power_origin", powerOrigin(sampled.watts.has_value())},
            {"reason", sampled.reason},
            {"readings", readings}};
}

Sampled sampledFrom(const Json& json)
{
    const double now = unixSeconds();
    Sampled sampled{{}, numberAt(json, "watts"), json.at("reason")};
    for (const Json& reading : json.at("readings"))
        sampled.readings.push_back({now - reading.at("age_seconds").get<double>(), numberAt(reading, "watts"),
                                    numberAt(reading, "clock_mhz"), numberAt(reading, "celsius")});
    return sampled;
}

Json toJson(const Profile& profile, const Graph& graph, Origin timeOrigin)
{
    Json layers = Json::array();
    for (std::size_t layer = 0; layer < profile.layerMs.size(); ++layer)
        layers.push_back({{"name", graph.layers[layer].name}, {"ms", profile.layerMs[layer]}});
    return {{"time_origin", nameOf(timeOrigin)},
            {"layers", layers},
            {"transfer_ms", profile.transferMs},
            {"cycles", profile.cycles > 0 ? Json(profile.cycles) : Json()},
            {"scores", profile.scores}};
}

Profile profileFrom(const Json& json)
{
    Profile profile{
        {}, json.at("transfer_ms"), json.at("cycles").is_null() ? 0 : json.at("cycles").get<std::int64_t>()};
    json.at("scores").get_to(profile.scores);
    for (const Json& layer : json.at("layers"))
        profile.layerMs.push_back(layer.at("ms"));
    return profile;
}

} // namespace weedscope::remote
