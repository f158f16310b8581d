#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weedscope {

/// The edge of the picture that faces forward, at which new ground comes into view.
enum class Ahead : std::uint8_t { Top, Right, Bottom, Left };

struct MqttSettings {
    /// As mqtt://HOST[:PORT] or mqtts://HOST[:PORT]; empty for none.
    std::string broker = {};
    std::string topic = "weedscope/spray";
    std::string user = {};
    /// Its first line is the password.
    std::string passwordFile = {};
    /// For mqtts, instead of the system's authorities.
    std::string caFile = {};

    bool operator==(const MqttSettings&) const = default;
};

struct SprayLimits {
    double least = 0;
    double most = 0;

    /// Never for NaN.
    [[nodiscard]] bool holds(double value) const { return value >= least && value <= most; }
};

struct SpraySettings {
    static constexpr SprayLimits speedLimits = {0.5, 50};
    static constexpr SprayLimits lengthLimits = {1, 20000};
    static constexpr SprayLimits laneLimits = {1, 64};
    static constexpr SprayLimits marginLimits = {0, 1000};
    static constexpr SprayLimits delayLimits = {0, 2000};
    static constexpr SprayLimits ageLimits = {1, 2000};

    /// Classes of the model, in any spelling. With none, spraying is off.
    std::vector<std::string> species = {};
    /// Without it, each frame brings the speed from the position source.
    std::optional<double> speedKmh = {};
    /// The ground that the picture's width and height show.
    double viewWidthMm = 450;
    double viewHeightMm = 280;
    Ahead ahead = Ahead::Top;
    /// From the middle of the view back to the nozzles. It has no default.
    double nozzleDistanceMm = 0;
    /// Of each camera. They are numbered from 1, from left to right when facing forward, camera after camera.
    int lanes = 1;
    /// Sprayed before and after a plant.
    double marginMm = 20;
    /// From the exposure to the frame's arrival, plus from an event's start to liquid on the ground.
    double delayMs = 0;
    /// An older result is stale.
    double oldestMs = 100;

    /// Receives the events as JSON lines; empty for none.
    std::string logFile = {};
    MqttSettings mqtt = {};

    [[nodiscard]] bool isOn() const { return !species.empty(); }
    bool operator==(const SpraySettings&) const = default;
};

/// Throws Error, saying which setting is wrong. While they are off, they may be incomplete.
void checkSpraySettings(const SpraySettings& settings, const std::vector<std::string>& classes);

} // namespace weedscope
