- route: Harbour to North Island
  event: The 09:00 crossing is cancelled because of fog.
- inputs:
    route: North Island to Harbour
    event: An extra boat leaves at 18:30.
  replies: ["An extra boat leaves North Island at 18:30 today."]
