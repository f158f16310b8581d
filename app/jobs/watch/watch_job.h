#pragma once

#include "ui/session/watch_news.h"

namespace weedscope {

/// Watches until it is stopped, its time is up or every source has finished. Throws Error if it cannot start, or if the
/// engine fails; what was recorded until then is kept.
void watch(const ui::WatchRequest& request, const ui::WatchListener& listener, const std::stop_token& stop);

} // namespace weedscope
