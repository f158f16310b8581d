#include "engine/spray/spray_event.h"

#include "engine/core/text.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace weedscope {

std::string jsonOf(const SprayEvent& event)
{
    return fmt::format(R"({{"lane":{},"start":{:.4f},"end":{:.4f},"start_in_ms":{:.1f},"duration_ms":{:.1f},)"
                       R"("species":{},"confidence":{:.4f},"camera":{},"frame":{},"plant":{},"age_ms":{:.1f},)"
                       R"("speed_kmh":{:.2f}}})",
                       event.lane, event.start, event.end(), (event.start - event.issued) * 1000, event.durationMs,
                       nlohmann::json(validUtf8(event.species)).dump(), event.confidence, event.camera + 1, event.frame,
                       event.plant, event.ageMs, event.metresPerSecond * kmhPerMetrePerSecond);
}

} // namespace weedscope
