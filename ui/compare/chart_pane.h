#pragma once

#include "storage/bench/comparison.h"
#include "ui/charts/chart_kinds.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QStackedLayout;
class QToolButton;

namespace weedscope::ui {

class ChartView;

/// A chart, with the choice of which and of its axes.
class ChartPane : public QWidget {
    Q_OBJECT

public:
    /// `kind` is a position in chartKinds. The comparison must outlive it.
    ChartPane(const Comparison& comparison, int kind);

    [[nodiscard]] const ChartChoice& choice() const { return m_choice; }
    void refresh();

Q_SIGNALS:
    void saveWanted();

protected:
    void changeEvent(QEvent* event) override;

private:
    const Comparison& m_comparison;
    ChartChoice m_choice;
    QComboBox* m_batches;
    QCheckBox* m_logX;
    QCheckBox* m_logY;
    QToolButton* m_save;
    QStackedLayout* m_stack;
    ChartView* m_view;
    QLabel* m_problem;
};

} // namespace weedscope::ui
