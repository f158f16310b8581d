#pragma once

#include "ui/session/watch_news.h"

namespace weedscope {

/// What has changed between two statuses of a watch that a user should hear of, a sentence for each.
std::vector<std::string> changesBetween(const ui::WatchStatus& before, const ui::WatchStatus& now,
                                        const std::vector<SourceAddress>& sources);

} // namespace weedscope
