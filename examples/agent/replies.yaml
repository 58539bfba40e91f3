# For `langchain-compat record --offline --replies`: the model looks up the ferry and its fare, then answers.
- " I should look at the timetable.\nAction: timetable\nAction Input: island"
- " The fare may help too.\nAction: fare\nAction Input: island"
- " That is all I need.\nFinal Answer: At 09:00, for four euros."
