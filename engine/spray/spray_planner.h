#pragma once

#include "engine/spray/spray_event.h"
#include "engine/spray/spray_settings.h"

#include <map>

namespace weedscope {

/// Works out when each plant will be under the nozzles. It reads no clock and sends nothing.
class SprayPlanner {
public:
    /// Throws Error for wrong settings.
    SprayPlanner(SpraySettings settings, std::vector<std::string> classes, double unsureBelow);

    /// `now` is in seconds, by any clock that does not jump; the events' times are by the same.
    std::vector<SprayEvent> plan(const SprayFrame& frame, double now);

    [[nodiscard]] const SprayCounts& counts() const { return m_counts; }

private:
    /// What has been ordered in one lane: for one found plant, or for all tiles.
    struct Orders {
        /// Ends, by their starts.
        std::map<double, double> times;
        /// Once the plant's far end has been seen: the ground that its events cover.
        double coveredMm = 0;
        double keepUntil = 0;
    };

    [[nodiscard]] bool isWanted(const NamedBox& named, const Followed& plant) const;
    void checkDirection(const SprayFrame& frame);
    /// Adds the parts of an event that have not been ordered yet.
    static void order(SprayEvent event, Orders& orders, std::vector<SprayEvent>& events);

    SpraySettings m_settings;
    std::vector<std::string> m_classes;
    std::vector<bool> m_chosen;
    double m_unsureBelow;
    std::map<std::pair<int, std::int64_t>, Orders> m_orders;
    /// By camera: the sum of its recent shifts.
    std::map<int, GroundShift> m_travel;
    SprayCounts m_counts;
};

} // namespace weedscope
