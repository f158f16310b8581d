#pragma once

#include "ui/session/watcher.h"

#include <QTreeWidget>

namespace weedscope::ui {

/// How many plants of each species the watch has seen, most first.
class CountsView : public QTreeWidget {
    Q_OBJECT

public:
    explicit CountsView(const Watcher& watcher);

private:
    void showCounts(const PlantCounts& counts, const std::vector<std::string>& classes);
};

} // namespace weedscope::ui
