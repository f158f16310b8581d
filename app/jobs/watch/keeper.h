#pragma once

#include "ui/session/watch_news.h"

#include <deque>
#include <unordered_map>

namespace weedscope {

/// Chooses, for each plant of one feed, the one frame in which it is recorded: the first that shows all of it, or else
/// the one after which it shrinks or is gone. A fleck is not recorded. That takes a look at the next frames, so the
/// choice is a few behind.
class Keeper {
public:
    /// Stores these answers of a frame. False if it cannot just now.
    using Store = std::function<bool(const ui::SharedFrame&, std::vector<Answer>)>;

    /// `wanted` says of each class whether it is recorded.
    Keeper(BoxKind kind, std::vector<bool> wanted) : m_kind(kind), m_wanted(std::move(wanted)) {}

    void add(ui::SharedFrame frame, const Store& store);
    /// No frame follows.
    void flush(const Store& store);
    /// The plants that could not be stored while they were in view.
    [[nodiscard]] std::int64_t missed() const { return m_missed; }

private:
    struct Plant {
        std::int64_t lastSeen = 0;
        /// Stored, or withdrawn.
        bool done = false;
        bool missed = false;
        std::optional<Position> storedAt = {};
    };

    void settleOldest(const Store& store);

    BoxKind m_kind;
    std::vector<bool> m_wanted;
    std::deque<ui::SharedFrame> m_held;
    std::unordered_map<std::int64_t, Plant> m_plants;
    std::int64_t m_frames = 0;
    std::int64_t m_missed = 0;
};

} // namespace weedscope
