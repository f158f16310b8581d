#pragma once

#include "engine/power/sensor.h"

namespace weedscope {

class SamplingMeter : public Meter {
public:
    SamplingMeter(Sensor sensor, Vitals vitals) : m_sensor(std::move(sensor)), m_vitals(std::move(vitals)) {}

    [[nodiscard]] MeterListing listing() const override { return m_sensor.listing; }
    Sampled during(const std::function<void()>& work) override;

private:
    Sensor m_sensor;
    Vitals m_vitals;
};

} // namespace weedscope
