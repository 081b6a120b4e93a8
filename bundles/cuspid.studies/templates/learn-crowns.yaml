# Learns the crown shapes of virtual patients from labelled scans, and writes them as crowns.bin.
# Set folder on the first node, and credit (the source of the scans) on the second.
format: 1
nodes:
  scans:  {use: read.scans}
  crowns: {use: simulate.learn, in: {labels: scans.labels}}
