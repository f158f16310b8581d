#pragma once

#include "engine/finder/finder_settings.h"

#include <QWidget>

#include <functional>

class QFormLayout;

namespace weedscope::ui {

/// A slider and a number for each of the finder's settings.
class FinderForm : public QWidget {
    Q_OBJECT

public:
    explicit FinderForm(FinderSettings settings);

    [[nodiscard]] const FinderSettings& settings() const { return m_settings; }
    void setSettings(const FinderSettings& settings);

Q_SIGNALS:
    void changed();

private:
    /// Null while the setting does not apply.
    using Place = std::function<int*()>;

    void addColour();
    void addBounds(const QString& least, const QString& most, const char* name, Interval HsvRange::* part);
    void addNumber(const QString& label, const QString& name, Interval limits, const QString& unit, const Place& place,
                   int step = 1);
    void settle();

    FinderSettings m_settings;
    int m_range = 0;
    QFormLayout* m_layout;
    /// Each brings a row into line with the settings.
    std::vector<std::function<void()>> m_updates;
};

} // namespace weedscope::ui
