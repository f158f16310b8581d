#pragma once

#include "ui/train/training.h"

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;
class QStackedLayout;

namespace weedscope::ui {

class ChartView;

/// A training as it goes: its curves, the time left, its messages, Stop and Resume.
class TrainingPane : public QWidget {
    Q_OBJECT

public:
    explicit TrainingPane(Training& training);

    /// True if there was nothing to lose, or the user let it go.
    bool askToDiscard();

protected:
    void changeEvent(QEvent* event) override;

private:
    void showState();
    void showProgress();
    void showCurves();
    void showCurvesOrMessages();
    [[nodiscard]] QString status() const;

    Training& m_training;
    QLabel* m_status;
    QLabel* m_problem;
    QProgressBar* m_bar;
    QPushButton* m_stop;
    QPushButton* m_resume;
    QPushButton* m_discard;
    QPushButton* m_showMessages;
    QStackedLayout* m_stack;
    ChartView* m_loss;
    ChartView* m_accuracy;
    QPlainTextEdit* m_messages;
    /// Short epochs come faster than is worth drawing.
    QTimer m_drawSoon;
};

} // namespace weedscope::ui
