#pragma once

#include "engine/power/meter.h"
#include "engine/remote/messages.h"

// Our extension's JSON, each part written and read side by side. The readers throw nlohmann's exceptions.
namespace weedscope::remote {

Json toJson(const Device& device);
Device deviceFrom(const Json& json);

Json toJson(const MeterListing& meter);
MeterListing meterFrom(const Json& json);

/// Readings go by their age, since a board's clock is often unset.
Json toJson(const Sampled& sampled);
Sampled sampledFrom(const Json& json);

Json toJson(const Profile& profile, const Graph& graph, Origin timeOrigin);
Profile profileFrom(const Json& json);

} // namespace weedscope::remote
