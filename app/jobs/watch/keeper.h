#pragma once

#include "ui/session/watch_news.h"

#include <unordered_map>

namespace weedscope {

/// Chooses, for each plant of one feed, the one frame in which it is recorded: the first that shows all of it, or else
/// the one after which it shrinks or is gone. That takes a look at the next frame, so the choice is one frame behind.
class Keeper {
public:
    /// Stores these answers of a frame. False if it cannot just now.
    using Store = std::function<bool(const ui::SharedFrame&, std::vector<Answer>)>;

    /// `wanted` says of each class whether it is recorded.
    Keeper(BoxKind kind, std::vector<bool> wanted) : m_kind(kind), m_wanted(std::move(wanted)) {}

    void add(ui::SharedFrame frame, const Store& store);
    /// No frame follows.
    void flush(const Store& store) { settle(nullptr, store); }
    /// The plants that could not be stored while they were in view.
    [[nodiscard]] std::int64_t missed() const { return m_missed; }

private:
    struct Plant {
        std::int64_t lastSeen = 0;
        bool stored = false;
        bool missed = false;
    };

    void settle(const ui::WatchedFrame* next, const Store& store);

    BoxKind m_kind;
    std::vector<bool> m_wanted;
    ui::SharedFrame m_held;
    std::unordered_map<std::int64_t, Plant> m_plants;
    std::int64_t m_frames = 0;
    std::int64_t m_missed = 0;
};

} // namespace weedscope
